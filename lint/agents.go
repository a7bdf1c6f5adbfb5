package lint

import (
	"regexp"
	"strings"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

var (
	nameList = regexp.MustCompile(`^[\w.*/ -]+([,;|]\s*[\w.*/ -]+)+[,;]?$`)
	// everyone matches what people write for *.
	everyone = regexp.MustCompile(`(?i)^(["'“”‘’\x60.:\\ ]*[*＊∗]+["'“”‘’\x60;,.:/\\]*|all|any|everyone|all (ro)?bots)$`)
	nextWord = regexp.MustCompile(`^\s+([A-UW-Za-uw-z]|[vV]\D)`) // and not a version or a remark
	// wellKnown matches the crawlers that matter most, with or without the blanks that people put in their names.
	wellKnown = regexp.MustCompile(`(?i)google ?bot([ -](image|news|video))?|google[ -]extended|bing ?bot|yandex ?bot|baidu ?spider|duckduck ?bot|apple ?bot|gpt ?bot|claude ?bot|\bcc ?bot|perplexity ?bot`)
)

func (l *linter) checkAgent(r *syntax.Record) {
	value := r.Value()
	name, googleName := syntax.Agent(syntax.Standard, value), syntax.Agent(syntax.Google, value)
	rest := value[len(name):]
	rewrite := func(at int, code Code, names []string, format string, args ...any) *Finding {
		var lines []string
		for _, name := range names {
			lines = append(lines, record(syntax.UserAgent, strings.TrimSpace(name)))
		}
		return l.rewrite(r, inValue(r, at), code, lines, format, args...)
	}
	switch {
	case value == syntax.Wildcard:
	case everyone.MatchString(value):
		rewrite(0, "no-name", []string{syntax.Wildcard}, "%.40q names no crawler; only * alone means all", value)
	case nameList.MatchString(value):
		rewrite(len(name), "agent-list", strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune(",;|", c) }), "a list names at most its first crawler")
	case name != googleName && strings.EqualFold(googleName, "Googlebot"):
		l.report(inValue(r, len(googleName)), "name-cut-short", "write the crawler's product token alone",
			"Google's parser ends a name at a digit or a dot, so it takes %.60q for Googlebot", value).Severity = Warning
	case rest == "" && name != "":
	default:
		meant := meantNames(value)
		switch {
		case name != "" && meant != nil && (len(meant) > 1 || !strings.EqualFold(meant[0], name)):
			f := rewrite(len(name), "name-cut-short", meant, "%.60q is read as %.40q", value, name)
			f.Severity, f.Mend = Warning, "if the group is for "+strings.Join(meant[:min(len(meant), 5)], " and ")+", "+f.Mend
		case name == "":
			l.report(inValue(r, 0), "no-name", `write one crawler's name, as in "User-agent: ExampleBot", or * alone`, "%.40q names no crawler", value)
		case name == syntax.Wildcard || meant != nil && nextWord.MatchString(rest):
			l.report(inValue(r, len(name)), "name-cut-short", "if that is meant, "+write(record(syntax.UserAgent, name)),
				"%.60q is read as %.40q, so the group binds %s", value, name, l.describe(name)).Severity = Warning
		case l.isFirst(r.Line, "name-cut-short", ""): // lists of such names are copied whole from site to site
			l.report(inValue(r, len(name)), "name-cut-short", "if that is the crawler's product token, "+write(record(syntax.UserAgent, name)), "%.60q is read as %.40q", value, name)
		}
	}
}

// meantNames returns the product tokens of the well-known crawlers in a User-agent value.
func meantNames(value string) (names []string) {
	for _, found := range wellKnown.FindAllStringSubmatch(value, maxPerCode) {
		name := strings.ReplaceAll(found[0], " ", "")
		if i := strings.LastIndexByte(found[0], ' '); i >= 0 && (strings.HasPrefix(found[1], " ") || strings.EqualFold(name, "googleextended")) {
			name = strings.ReplaceAll(found[0][:i], " ", "") + "-" + found[0][i+1:]
		}
		names = append(names, name)
	}
	return syntax.Distinct(names)
}
