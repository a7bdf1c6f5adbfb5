package lint

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/statement"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// checkValue checks a record with a known key.
func (l *linter) checkValue(r *syntax.Record, inGroup bool) {
	const nameCrawlers = `put "User-agent: *", or the crawlers that it is for, above line %d`
	switch value := r.Value(); {
	case l.checkMarkup(r):
	case r.Kind == syntax.UserAgent:
		l.checkAgent(r)
	case r.Kind.IsRule():
		if !inGroup && value != "" && l.isFirst(r.Line, "rule-outside-group", "") {
			f := l.report(keyOf(r), "rule-outside-group", fmt.Sprintf(nameCrawlers, r.Line), "no User-agent line comes before this rule, so it is ignored")
			f.Message += l.effect(r.Offset, r.Offset, "User-agent: *\n")
		}
		l.checkPattern(r)
	case r.Kind == syntax.CrawlDelay:
		if _, ok := syntax.ParseDelay(value); !ok {
			l.report(inValue(r, 0), "bad-crawl-delay", `write seconds alone, as in "Crawl-delay: 10"`, "%.40q is no number of seconds, so it is ignored", value)
		} else if !inGroup {
			l.report(keyOf(r), "bad-crawl-delay", moveIntoGroups, "no User-agent line comes before this delay, so it is ignored")
		}
	case r.Kind == syntax.Sitemap:
		if !syntax.IsSitemapURL(value) {
			l.report(inValue(r, 0), "relative-sitemap", `write it in full, as in "Sitemap: https://example.com/sitemap.xml"`, "%.60q is not an absolute http or https URL", value)
		}
	default:
		l.checkStatement(r, inGroup)
	}
}

const moveIntoGroups = "move it below the User-agent lines of each group that it is for"

func (l *linter) checkStatement(r *syntax.Record, inGroup bool) {
	key := syntax.UsageKey(r.Key())
	switch mended, ok := statement.Check(key, r.Value()); {
	case mended != "":
		l.report(inValue(r, 0), "unknown-signal", write(key+": "+mended), "%.80q is not spelt as %s requires, so some or all of it states nothing", r.Value(), key)
	case !ok:
		l.report(inValue(r, 0), "unknown-signal", fmt.Sprintf("write uses with their answers, as in %q", key+": "+statement.Example(key)),
			"%.80q has no known use, or one with no known answer, so that states nothing", r.Value())
	case !inGroup && l.isFirst(r.Line, "signal-outside-group", ""):
		l.report(keyOf(r), "signal-outside-group", moveIntoGroups, "%s belongs in a group, and other parsers may ignore it above the first", key)
	}
}

var (
	entity = regexp.MustCompile(`&(amp|quot|lt|gt|nbsp|#\d+|#x[\dA-Fa-f]+);(amp;)*`)
	// endTags matches what a web page or a word processor leaves at the end of a line.
	endTags = regexp.MustCompile(`(?i)(\s*(<br ?/?>|</[a-z]+>|\\[rn]))+$`)
)

// checkMarkup finds HTML in a value. An entity such as &#38; goes on into what is now a comment.
func (l *linter) checkMarkup(r *syntax.Record) bool {
	if !strings.ContainsAny(r.Value(), `&<\`) {
		return false
	}
	value := r.Value() + l.gluedComment(r)
	if at := endTags.FindStringIndex(r.Value()); at != nil {
		l.rewrite(r, inValue(r, at[0]), "markup", []string{r.Text[:len(r.Text)-len(r.Value())] + value[:at[0]]}, "%.40q ends no line here, but is part of the value", value[at[0]:at[1]])
		return true
	}
	at := entity.FindStringIndex(value)
	if at == nil || at[0] >= len(r.Value()) || r.Kind == syntax.UserAgent {
		return false
	}
	plain := func(entity string) string { return html.UnescapeString(strings.Split(entity, ";")[0] + ";") }
	mended := read(r.Text[:len(r.Text)-len(r.Value())] + entity.ReplaceAllStringFunc(value, plain))
	f := l.report(inValue(r, at[0]), "markup", write(mended.Text), "%q is HTML for %q, which is what URLs hold", value[at[0]:at[1]], plain(value[at[0]:at[1]]))
	effect := l.effect(r.Offset, r.ValueOffset()+len(value), mended.Text)
	if f.Message += effect; effect == "" && r.Kind.IsRule() && !l.effects.Spent() {
		f.Severity = Advice // other rules decide both spellings alike
	}
	return true
}

// gluedComment returns a '#' that touches the value of r, with the rest of its word.
func (l *linter) gluedComment(r *syntax.Record) string {
	rest := l.text[r.Offset+len(r.Text):]
	if !strings.HasPrefix(rest, "#") || r.Value() == "" {
		return ""
	}
	if end := strings.IndexAny(rest, " \t\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

var (
	secondPath = regexp.MustCompile(`[ \t,;][ \t]*/[^ \t]`)
	// remark matches a comment as other languages have them.
	remark     = regexp.MustCompile(`^(//|/\*|;|--|<!--)[ \t]+\pL`)
	everything = regexp.MustCompile(`(?i)^(all|everything|\.\*)$`)
)

func (l *linter) checkPattern(r *syntax.Record) {
	value := r.Value()
	switch faults := pattern.Check(value, syntax.Standard); {
	case faults.Ignored:
		l.checkIgnored(r)
	case l.checkFragment(r), l.checkRemark(r), l.checkPaths(r):
	case faults.InnerDollar >= 0:
		body, anchored := strings.CutSuffix(value, "$")
		mend := "for a dollar sign, " + write(record(r.Kind, strings.ReplaceAll(body, "$", "%24")+value[len(body):]))
		if end := faults.InnerDollar + 1; anchored || strings.Trim(value[end:], "*/") == "" {
			mend = "to end the URL there, " + write(record(r.Kind, value[:end])) + "; or, " + mend
		}
		l.report(inValue(r, faults.InnerDollar), "inner-dollar", mend, "$ ends the URL only as the last character; here it is a dollar sign")
	case faults.BadEscape >= 0:
		var mended strings.Builder
		for i := range len(value) {
			if mended.WriteByte(value[i]); value[i] == '%' && octet.BadEscape(value[i:min(i+3, len(value))]) == 0 {
				mended.WriteString("25")
			}
		}
		l.report(inValue(r, faults.BadEscape), "bad-escape", "complete the escape; or, for a percent sign, "+write(record(r.Kind, mended.String())),
			"%% without two hex digits matches only a percent sign")
	}
}

// checkIgnored takes a rule whose value does not start as a path does.
func (l *linter) checkIgnored(r *syntax.Record) {
	p := spelling.MeantPath(r.Value())
	first, _ := utf8.DecodeRuneInString(r.Value())
	switch mend, drop := write(record(r.Kind, p.Meant)), l.drop(r.Line, "it"); {
	case p.Host != "" && p.Meant == "":
		l.report(inValue(r, 0), "url-as-rule", drop, "a file binds only the host that serves it, so a rule cannot name %.60q, and this one matches nothing", p.Host)
	case p.Host != "":
		l.report(inValue(r, 0), "url-as-rule", fmt.Sprintf("if this is the file of %.60s, %s; or else %s", p.Host, mend, drop), "a rule holds a path, so this URL matches nothing")
	case everything.MatchString(r.Value()):
		l.report(inValue(r, 0), "no-leading-slash", "for the whole site, "+write(record(r.Kind, "/"))+"; or, for a path, "+mend, "%q is no path, so it matches nothing", r.Value())
	case p.Meant == "":
		l.report(inValue(r, 0), "no-leading-slash", drop, "this is no path, so it matches nothing")
	default:
		l.report(inValue(r, 0), "no-leading-slash", mend, "the path starts with %+q, so it matches nothing", first)
	}
}

// checkFragment finds a '#' that was meant as part of a path. One with words after it is a remark.
func (l *linter) checkFragment(r *syntax.Record) bool {
	fragment := l.gluedComment(r)
	end := r.Offset + len(r.Text) + len(fragment)
	if rest := strings.TrimLeft(l.text[end:], " \t"); fragment == "" || rest != "" && contentEnd.Index(rest) > 0 {
		return false
	}
	f := l.report(inValue(r, len(r.Value())), "comment-in-path", "crawlers send no fragments, so "+l.drop(r.Line, "it")+"; or, for a comment, "+write(r.Text+" "+fragment),
		"# starts a comment, so this is %.80q", r.Text)
	f.Message += l.effect(r.ValueOffset(), end, "")
	return true
}

// checkRemark finds words after a path, which become part of it.
func (l *linter) checkRemark(r *syntax.Record) bool {
	value := r.Value()
	end := strings.IndexAny(value, " \t")
	if end < 0 || value[end-1] == '*' { // as in /* */, which is for URLs that hold a blank
		return false
	}
	path, words := value[:end], strings.TrimLeft(value[end:], " \t")
	switch commented := record(r.Kind, path+" # "+words); {
	case path == "/":
		l.report(inValue(r, end), "several-paths", onePathFirst(r, write(commented)), "the blank is part of the path, so this matches only URLs that hold one")
	case remark.MatchString(words):
		l.rewrite(r, inValue(r, end), "several-paths", []string{commented}, "only # starts a comment, so %.40q is part of the path", words)
	default:
		return false
	}
	return true
}

// checkPaths finds a list of paths.
func (l *linter) checkPaths(r *syntax.Record) bool {
	value := r.Value()
	if !strings.ContainsAny(value, " \t,") {
		return false
	}
	found := secondPath.FindAllStringIndex(value, maxPerCode)
	if found == nil {
		return false
	}
	first := found[0][0]
	// URLs have commas too, and the whole site would need no other path.
	if value[first] == ',' && value[first-1] != '/' && value[first+1] == '/' || spelling.IsWholeSite(value[:first]) {
		return false
	}
	var rules []string
	hasWholeSite := false
	for start, i := 0, 0; i <= len(found); i++ {
		end := len(value)
		if i < len(found) {
			end = found[i][0]
		}
		path := strings.Trim(value[start:end], " \t,;")
		rules, start, hasWholeSite = append(rules, record(r.Kind, path)), end, hasWholeSite || spelling.IsWholeSite(path)
	}
	if f := l.rewrite(r, inValue(r, first), "several-paths", rules, "this is read as one path, separator and all"); hasWholeSite {
		f.Mend = onePathFirst(r, f.Mend)
	}
	return true
}

var gaps = regexp.MustCompile(`/?[ \t,;]+(/)|[ \t]+`)

// onePathFirst makes a mend that covers the whole site the second choice, since the gaps in r may as well be slips.
func onePathFirst(r *syntax.Record, mend string) string {
	mend = "for the whole site, " + mend
	if path := gaps.ReplaceAllString(r.Value(), "$1"); !spelling.IsWholeSite(path) {
		return "for one path, " + write(record(r.Kind, path)) + "; or, " + mend
	}
	return mend
}
