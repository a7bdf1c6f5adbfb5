package strict

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/uri"
)

// A report takes a fault at a byte offset in a value.
type report func(offset int, cause, mend string)

// A grammar reports the faults of one kind of value, the first of each sort.
type grammar func(value string, bad report)

// reporter returns the report for text, which starts at the given place.
func (c *checker) reporter(at place, text string) report {
	return func(offset int, cause, mend string) {
		c.refuse(at.after(text[:offset]), cause, mend)
	}
}

func (p place) after(text string) place {
	p.column += utf8.RuneCountInString(text)
	return p
}

// checkValue checks a value that stands alone.
func (c *checker) checkValue(at place, value string, g grammar) {
	first := len(c.faults)
	characterFaults(value, false, c.reporter(at, value))
	c.checkGrammar(at, value, g)
	c.sortFrom(first)
}

// checkGrammar checks a value whose characters have been checked.
func (c *checker) checkGrammar(at place, value string, g grammar) {
	if n := fit(value, c.limits.Field); n < len(value) {
		c.overLimit(at.after(value[:n]), "the value", c.limits.Field, units, "Field")
	}
	g(value, c.reporter(at, value))
}

// characterFaults checks one line. If it was decoded, U+FFFD marks what could not be.
func characterFaults(line string, decoded bool, bad report) {
	for i, r := range line {
		if r == utf8.RuneError && (decoded || !strings.HasPrefix(line[i:], "\uFFFD")) {
			bad(i, "invalid Unicode", "save the text as UTF-8")
			break
		}
	}
	if i := strings.IndexFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }); i >= 0 {
		r, _ := utf8.DecodeRuneInString(line[i:])
		bad(i, fmt.Sprintf("control character %U", r), "delete it")
	}
}

func tokenFaults(token string, bad report) {
	if token == "" {
		bad(0, "the name is empty", "give a crawler's name, such as ExampleBot")
	} else if i := strings.IndexFunc(token, func(r rune) bool { return !syntax.IsStrictToken(string(r)) }); i >= 0 {
		bad(i, "a crawler's name may hold only ASCII letters, '_' and '-'", "give one name alone, without a version, such as ExampleBot")
	}
}

func agentFaults(agent string, bad report) {
	if agent != syntax.Wildcard {
		tokenFaults(agent, bad)
	}
}

func patternFaults(value string, bad report) { patternFaultsIn(syntax.Exact, value, bad) }

func patternFaultsIn(d syntax.Dialect, value string, bad report) {
	faults := pattern.Check(value, d)
	if faults.Ignored {
		meant := spelling.MeantPath(value)
		if bad(0, "the path does not start with /", pathMend(meant)); strings.ContainsFunc(meant.Extra, unicode.IsSpace) {
			return // that white space goes with the rest of what is left out
		}
	}
	if faults.InnerDollar >= 0 {
		bad(faults.InnerDollar, "$ may only come last", "write %24 for a dollar sign")
	}
	spellingFaults(value, faults.BadEscape, bad)
}

func pathMend(p spelling.Path) string {
	switch {
	case p.Meant == "" && p.Host != "":
		return fmt.Sprintf("leave out %.80q, as a file binds only the host that serves it; / alone is the whole site", p.Extra)
	case p.Meant == "":
		return "write a path, such as /private"
	case p.Extra != "":
		return fmt.Sprintf("leave out %.80q: write %.200q", strings.TrimSpace(p.Extra), p.Meant)
	}
	return fmt.Sprintf("write %.200q", p.Meant)
}

func sitemapFaults(url string, bad report) {
	if !syntax.IsSitemapURL(url) {
		bad(0, "the Sitemap is not an absolute http or https URL", "write it in full, such as https://example.com/sitemap.xml")
	}
	spellingFaults(url, octet.BadEscape(url), bad)
}

func urlFaults(url string, bad report) {
	if uri.Tail(url) == "" {
		bad(0, "this is neither an absolute URL nor a path", "start it with https:// or with /")
	}
	spellingFaults(url, octet.BadEscape(url), bad)
}

// spellingFaults takes the offset of the first bad escape in value, or -1.
func spellingFaults(value string, badEscape int, bad report) {
	if badEscape >= 0 {
		bad(badEscape, "% is not followed by two hex digits", "write %25 for a percent sign")
	}
	if i := strings.IndexFunc(value, unicode.IsSpace); i >= 0 {
		bad(i, "white space inside the value", "write %20 for a space, and give each value its own line")
	}
}
