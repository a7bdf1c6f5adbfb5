package lint

import (
	"regexp"
	"strings"

	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

var (
	// extensions are the keys outside RFC 9309 that some crawler reads or once did.
	extensions = regexp.MustCompile(`(?i)^(license|host|clean-param|request-rate|visit-time|noindex|nofollow|` +
		`noarchive|nosnippet|comment|robot-version|schemamap|llms?([-.].*)?|acap-.*|tdm-.*|disallowaitraining)$`)
	keyLike = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
	// looseRecord matches one or two words, any sign or none, and a value.
	looseRecord = regexp.MustCompile(`^((?i:(?:user|crawl|site|dis) )?\pL[\pL_-]{1,20})\s*(?:[:;=：.-]+\s*|\s+|([/*]))(.*)$`)
	separators  = strings.NewReplacer("-", "", "_", "", " ", "")

	knownKeys = []string{"Disallow", "Allow", "User-agent", "Sitemap", "Crawl-delay", syntax.ContentSignal, syntax.ContentUsage}
	synonyms  = map[string]string{
		"deny": "Disallow", "block": "Disallow", "disable": "Disallow", "exclude": "Disallow", "unallow": "Disallow", "noallow": "Disallow", "notallow": "Disallow",
		"allowed": "Allow", "agent": "User-agent", "user": "User-agent", "bot": "User-agent", "crawler": "User-agent", "delay": "Crawl-delay",
	}
)

// checkKey reports whether r has a key that crawlers may not read.
func (l *linter) checkKey(r *syntax.Record) bool {
	key, usual := r.Key(), r.Kind.Key()
	switch mended := []string{record(r.Kind, strings.TrimLeft(r.Value(), ": \t"))}; {
	case !isKnown(r):
		l.checkUnknown(r)
	case r.Kind == syntax.Other:
		return false
	case strings.HasPrefix(key, twiceEncodedMark):
		l.rewrite(r, keyOf(r), "misspelt-key", mended, "%q is a byte order mark that was encoded twice, and Google ignores a line that starts with it", twiceEncodedMark)
	case !strings.HasPrefix(strings.TrimSpace(r.Text[len(key):]), ":"):
		l.rewrite(r, spot{r.Line, r.Offset + len(key)}, "missing-colon", mended, "the key has no colon, so some crawlers ignore the line")
	case len(key) != len(usual) || !strings.EqualFold(key, usual):
		l.rewrite(r, keyOf(r), "misspelt-key", mended, "%+.40q is read as %s here, but some crawlers ignore it", key, usual)
	default:
		return false
	}
	return true
}

func (l *linter) checkUnknown(r *syntax.Record) {
	switch key := r.Key(); {
	case strings.EqualFold(key, "noindex") || strings.EqualFold(key, "nofollow"):
		if l.isFirst(r.Line, "noindex", "") {
			l.report(keyOf(r), "noindex", "remove it, and use a robots meta tag or an X-Robots-Tag header",
				"Google has ignored %s in a robots.txt since 2019, so these pages may be fetched and listed", key)
		}
	case r.Kind == syntax.Other && extensions.MatchString(key), l.checkNearKey(r):
	case r.Kind == syntax.Other && keyLike.MatchString(key) && !strings.HasPrefix(r.Value(), "//"):
		if l.isFirst(r.Line, "unknown-key", strings.ToLower(key)) {
			l.report(keyOf(r), "unknown-key", "check its spelling, or start it with # to make it a comment", "%.40q is no key that crawlers are known to read", key)
		}
	case strings.Trim(r.Text, "\uFEFF\x00\x1a"+twiceEncodedMark) != "": // left by editors and by joining files
		l.report(keyOf(r), "not-a-record", "write it as key: value, or start it with # to make it a comment", "%.40q is no record, so it is ignored", r.Text)
	}
}

// checkNearKey finds a line that was meant as a known record, and that is ignored.
func (l *linter) checkNearKey(r *syntax.Record) bool {
	if l.counts["misspelt-key"] > maxPerCode {
		return false
	}
	m := looseRecord.FindStringSubmatch(r.Text)
	if m == nil {
		return false
	}
	written, value := strings.ToLower(separators.Replace(m[1])), m[2]+m[3]
	key := synonyms[written]
	for _, known := range knownKeys {
		if want := strings.ToLower(separators.Replace(known)); key == "" && (spelling.IsNear(written, want) || strings.HasPrefix(written, want)) {
			key = known
		}
	}
	// Without a colon, or a value of the right sort, it may be prose.
	mended := read(key + ": " + value)
	if key == "" || r.Key() != m[1] && hasBlank(value) || mended.Kind.IsRule() && value != "" && !syntax.Obeys(syntax.Standard, value) {
		return false
	}
	code, problem := Code("misspelt-key"), "is not "+key
	if strings.EqualFold(m[1], key) && m[1] != r.Key() {
		code, problem = "missing-colon", "has no colon after it"
	}
	l.rewrite(r, keyOf(r), code, []string{mended.Text}, "%+.40q %s, so the line is ignored", m[1], problem).Severity = Error
	return true
}
