package lint

// This file checks the file as a whole and each line by itself.

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/uri"
)

// crawlerLimit is what RFC 9309 section 2.5 requires crawlers to read.
const crawlerLimit = 500 << 10

var markup = regexp.MustCompile(`(?i)^\s*<(!doctype|!--|\?xml|html|head|body|script|meta|title|div|br|h1|p\b)`)

// checkFile reports whether the file is robots.txt enough for its lines to be checked.
func (l *linter) checkFile(body []byte) bool {
	hasGroup := false
	for r := range syntax.Records(l.text, syntax.Standard) {
		if hasGroup = r.Kind == syntax.UserAgent; hasGroup {
			break
		}
	}
	if !hasGroup && markup.MatchString(l.text[:min(len(l.text), 1024)]) {
		l.report(top, "html", "serve a plain text file at /robots.txt, or status 404", "this is a web page, so crawlers find no rules and fetch everything")
		return false
	}
	if !hasGroup && strings.Contains(l.text, "\x00") {
		l.report(top, "binary", "save it as plain UTF-8 text", "the file holds NUL bytes and no group; it may be compressed, or UTF-16 without a byte order mark")
		return false
	}
	if !strings.HasSuffix(string(body), l.text) { // decoding did more than drop a mark
		l.report(top, "utf-16", "save it as UTF-8", "the file is UTF-16, in which Google and most other crawlers find no rules")
	}
	if len(body) > crawlerLimit {
		l.report(top, "too-large", "shorten it, with wildcards or shared prefixes", "the file has %d bytes, and crawlers need read only the first 500 KiB", len(body))
	}
	return true
}

func (l *linter) checkLines() {
	var at syntax.Position
	for r := range syntax.Records(l.text, syntax.Standard) {
		at.Advance(r.Kind)
		l.checkKey(&r)
		switch value := r.Value(); r.Kind {
		case syntax.UserAgent:
			l.checkAgent(&r)
		case syntax.Allow, syntax.Disallow:
			if at.Group == 0 && value != "" {
				l.report(keyOf(&r), "rule-outside-group", "put a User-agent line above it", "no User-agent line comes before this rule, so it is ignored")
			}
			l.checkPattern(&r)
		case syntax.CrawlDelay:
			if _, ok := syntax.ParseDelay(value); !ok {
				l.report(inValue(&r, 0), "bad-crawl-delay", "write seconds alone, such as 10 or 0.5", "%.40q is no number of seconds, so it is ignored", value)
			} else if at.Group == 0 {
				l.report(keyOf(&r), "bad-crawl-delay", "put a User-agent line above it", "no User-agent line comes before this delay, so it is ignored")
			}
		case syntax.Sitemap:
			if !syntax.IsSitemapURL(value) {
				l.report(inValue(&r, 0), "relative-sitemap", "write it in full, such as https://example.com/sitemap.xml", "%.60q is not an absolute http or https URL", value)
			}
		}
	}
}

// extensions are the keys outside RFC 9309 that some crawler reads or once did.
var extensions = regexp.MustCompile(`(?i)^(content-(signal|usage)|license|host|clean-param|request-rate|visit-time|noindex|nofollow|` +
	`noarchive|nosnippet|comment|robot-version|schemamap|llms?([-.].*)?|acap-.*|tdm-.*|disallowaitraining)$`)

var keyLike = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

func (l *linter) checkKey(r *syntax.Record) {
	key, usual := r.Key(), r.Kind.Key()
	switch {
	case r.Kind == syntax.Other && keyLike.MatchString(key) && !strings.HasPrefix(r.Value(), "//"):
		if !extensions.MatchString(key) {
			l.report(keyOf(r), "unknown-key", "check its spelling", "%.40q is no key that crawlers are known to read", key)
		}
	case r.Kind == syntax.Other || r.Kind == syntax.Malformed:
		if strings.Trim(r.Text, "\uFEFF\x00\x1a") != "" { // left by editors and by joining files
			l.report(keyOf(r), "not-a-record", "write it as key: value, or start it with # to make it a comment", "%.40q is no record, so it is ignored", r.Text)
		}
	case !strings.HasPrefix(strings.TrimSpace(r.Text[len(key):]), ":"):
		l.report(spot{r.Line, r.Offset + len(key)}, "missing-colon", fmt.Sprintf("write %q", usual+":"), "the key has no colon, so some crawlers ignore the line")
	case len(key) != len(usual) || !strings.EqualFold(key, usual):
		l.report(keyOf(r), "misspelt-key", fmt.Sprintf("write %q", usual), "%+.40q is read as %s here, but some crawlers ignore it", key, usual)
	}
}

var (
	nameList = regexp.MustCompile(`^[\w.*/ -]+(,\s*[\w.*/ -]+)+,?$`)
	// nameSuffix matches a version or a remark, before which the crawler's name is whole.
	nameSuffix = regexp.MustCompile(`^(\*$|[/ +-]+([vV]?[\d*]|\(|$))`)
)

func (l *linter) checkAgent(r *syntax.Record) {
	value := r.Value()
	name := syntax.Agent(syntax.Standard, value)
	switch rest := value[len(name):]; {
	case rest == "" && name != "":
	case nameList.MatchString(value):
		l.report(inValue(r, len(name)), "agent-list", "give each name its own User-agent line", "a list names at most its first crawler")
	case name == "":
		l.report(inValue(r, 0), "no-name", "write * alone, or one crawler's name", "%.40q names no crawler", value)
	default:
		severity := Warning
		if name != syntax.Wildcard && nameSuffix.MatchString(rest) {
			severity = Advice
		}
		// Lists of such names are copied whole from site to site: say it once.
		if l.cutNames[severity]++; l.cutNames[severity] == 1 {
			l.report(inValue(r, len(name)), "name-cut-short", "write the crawler's product token alone", "%.60q is read as %.40q", value, name).Severity = severity
		}
	}
}

// countCutNames adds to each name-cut-short finding how many more it stands for.
func (l *linter) countCutNames() {
	for i, f := range l.findings {
		if more := l.cutNames[f.Severity] - 1; f.Code == "name-cut-short" && more > 0 {
			l.findings[i].Message += fmt.Sprintf(", and likewise %d more below", more)
		}
	}
}

var secondPath = regexp.MustCompile(`[ \t,;][ \t]*(/[^ \t]|(?i:(dis)?allow:))`)

func (l *linter) checkPattern(r *syntax.Record) {
	value := r.Value()
	faults := pattern.Check(value, syntax.Standard)
	if faults.Ignored {
		if faults.IsURL {
			l.report(inValue(r, 0), "url-as-rule", fmt.Sprintf("write the path alone: %.80q", uri.Tail(value)), "a rule holds a path, so this URL matches nothing")
		} else {
			first, _ := utf8.DecodeRuneInString(value)
			l.report(inValue(r, 0), "no-leading-slash", "start it with / or /*", "the path starts with %+q, so it matches nothing", first)
		}
		return
	}
	if strings.ContainsAny(value, " \t,") {
		if at := secondPath.FindStringIndex(value); at != nil && (value[at[0]] != ',' || value[at[0]-1] == '/' || at[1]-at[0] > 3) {
			l.report(inValue(r, at[0]), "several-paths", "give each path its own line", "this is read as one path, separator and all")
		}
	}
	if i := faults.InnerDollar; i >= 0 {
		l.report(inValue(r, i), "inner-dollar", "move it to the end, or write %24 for a dollar sign", "$ ends the URL only as the last character; here it is a dollar sign")
	}
	if i := faults.BadEscape; i >= 0 {
		l.report(inValue(r, i), "bad-escape", "complete the escape, or write %25 for a percent sign", "%% without two hex digits matches only a percent sign")
	}
}
