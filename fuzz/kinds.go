package fuzz

// This file holds our reading of what RFC 9309 settles. It errs towards leaving a case
// open, so that no engine is blamed for a choice.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/fuzz/internal/witness"
	"github.com/robotsvm/robotsvm/oracle"
)

// A Kind is a feature of robots.txt on which engines differ.
type Kind struct {
	Name    string
	Section string // of RFC 9309, which settles it; "" if it is a choice of the standard dialect

	order int
}

func (k Kind) String() string {
	if k.Section == "" {
		return k.Name
	}
	return k.Name + " (RFC 9309 section " + k.Section + ")"
}

// kinds run from the exotic to the basic, with all choices before all that is settled.
var kinds = []struct {
	name, section string
	in            func(*reading) bool
}{
	{"files over 500 KiB", "", func(r *reading) bool { return len(r.Robots) > 500<<10 }},
	{"byte order marks", "", inFile(`\x{FEFF}|^\x{FFFD}`)},
	{"invalid UTF-8, control characters and unusual spaces", "", func(r *reading) bool {
		return !utf8.ValidString(r.Robots) || strings.ContainsFunc(r.Robots, func(c rune) bool {
			return (unicode.IsControl(c) || unicode.IsSpace(c)) && !strings.ContainsRune(" \t\r\n", c)
		})
	}},
	{"misspelt and unknown lines", "", inLine(func(l line) bool { return !l.known })},
	{"names with more than letters, _ and -", "", func(r *reading) bool {
		return !name.MatchString(r.Token) || slices.ContainsFunc(r.names, func(n string) bool { return n != "*" && !name.MatchString(n) })
	}},
	{"patterns that do not start with /", "", inPattern(`^[^/]`)},
	{"characters that a URL cannot hold", "", func(r *reading) bool {
		return notInURL.MatchString(r.Path) || escape(r.Path, isNotASCII) != r.Path || slices.ContainsFunc(r.patterns, notInURL.MatchString)
	}},
	{"$ inside a pattern", "", inPattern(`\$.`)},
	{"escapes of reserved characters", "", inPathOrPattern(`(?i)%(2[16-9BCF]|3[ABDF]|40|5[BD])`)},
	{"a star that can end inside an escape", "", func(r *reading) bool {
		return strings.ContainsAny(r.Path, "%"+reserved) && slices.ContainsFunc(r.patterns, starAndDigit.MatchString)
	}},
	{"dot segments", "", inPath(`(?i)/(\.|%2E){1,2}([/?]|$)`)},
	{"/robots.txt with a query", "", inPath(`^/robots\.txt\?`)},
	{"the length of wildcards and escapes", "", (*reading).rankIsOpen},
	{"a last line without a line end", "", inFile(`[^\r\n]\z`)},

	{"large files", "2.5", func(r *reading) bool { return len(r.Robots) > 4<<10 }},
	{"CR and CRLF", "2.2", inFile(`\r`)},
	{"comments", "2.2.3", inFile(`#`)},
	{"empty lines", "2.2", inLine(func(l line) bool { return l.key == "" })},
	{"spacing and the case of keys", "2.2", inLine(func(l line) bool { return l.text != l.tidy() })},
	{"other records", "2.2.4", inLine(func(l line) bool { return l.key != "user-agent" && !l.isRule() })},
	{"rules above the first group", "2.2.2, should", func(r *reading) bool { return len(r.lines) > 0 && r.lines[0].isRule() }},
	{"/robots.txt itself", "2.2.2", func(r *reading) bool {
		return oracle.Decide(oracle.Standard, []byte("User-agent: *\nDisallow: /"), r.Path).Allowed
	}},
	{"empty patterns", "2.2", inPattern(`^$`)},
	{"matching a name", "2.2.1", func(r *reading) bool { // that is the token in part, or in another case
		return slices.ContainsFunc(r.names, func(n string) bool {
			a, b := strings.ToLower(n), strings.ToLower(r.Token)
			return n != r.Token && (strings.Contains(a, b) || strings.Contains(b, a))
		})
	}},
	{"several User-agent lines", "2.2.1", func(r *reading) bool { return len(r.names) > 1 }},
	{"a named group", "2.2.1", func(r *reading) bool { return len(r.names) == 1 && r.names[0] != "*" }},
	{"index pages", "2.2.2", inPattern(`index\.htm`)},
	{"a literal * or $", "2.2.3, should", func(r *reading) bool {
		return strings.ContainsAny(r.Path, "*$") || slices.ContainsFunc(r.patterns, escapedOperator.MatchString)
	}},
	{"escapes and non-ASCII characters", "2.2.2", inPathOrPattern(`[%[:^ascii:]]`)},
	{"queries and reserved characters", "2.2.2", inPathOrPattern("[" + reserved + "]|//")},
	{"$ at the end", "2.2.3", inPattern(`\$`)},
	{"wildcards", "2.2.3", inPattern(`\*`)},
	{"ties", "2.2.2, should", func(r *reading) bool {
		return slices.ContainsFunc(r.rivals, func(rival oracle.Rule) bool { return rival.Specificity == r.winner.Specificity })
	}},
	{"the longest match", "2.2.2", func(r *reading) bool { return len(r.rivals) > 0 }},
	{"letter case in paths", "2.2.2, should", inPathOrPattern(`[A-Z]`)},
	{"plain prefixes", "2.2.2", func(*reading) bool { return true }},
}

var (
	name            = regexp.MustCompile(`^[A-Za-z_-]+$`)
	notInURL        = regexp.MustCompile("[ \t\"<>[\\\\\\]^`{|}]|%[[:xdigit:]]?([[:^xdigit:]]|$)")
	starAndDigit    = regexp.MustCompile(`\*([[:xdigit:]]|%[346])`)
	escapedOperator = regexp.MustCompile(`%2[4Aa]`)
)

func isNotASCII(r rune) bool { return r > unicode.MaxASCII }

// reserved are the characters of RFC 3986 that section 2.2.2 can be read to escape on both sides.
const reserved = `?:@!&'()+,;=`

func mayBeEscaped(r rune) bool { return isNotASCII(r) || strings.ContainsRune(reserved, r) }

func inFile(expr string) func(*reading) bool {
	re := regexp.MustCompile(expr)
	return func(r *reading) bool { return re.MatchString(r.Robots) }
}

func inLine(has func(line) bool) func(*reading) bool {
	return func(r *reading) bool { return slices.ContainsFunc(r.lines, has) }
}

func inPattern(expr string) func(*reading) bool {
	re := regexp.MustCompile(expr)
	return func(r *reading) bool { return slices.ContainsFunc(r.patterns, re.MatchString) }
}

func inPath(expr string) func(*reading) bool {
	re := regexp.MustCompile(expr)
	return func(r *reading) bool { return re.MatchString(r.Path) }
}

func inPathOrPattern(expr string) func(*reading) bool {
	path, pattern := inPath(expr), inPattern(expr)
	return func(r *reading) bool { return path(r) || pattern(r) }
}

// A reading is a case taken apart.
type reading struct {
	Case
	lines           []line
	names, patterns []string
	winner          oracle.Rule
	rivals          []oracle.Rule // match too, with the other verdict
}

// classify returns the first kind that c has the marks of.
func classify(c Case, want oracle.Result) Kind {
	r := &reading{Case: c, lines: parseLines(c.Robots), winner: want.Winner()}
	for _, l := range r.lines {
		if l.isRule() {
			r.patterns = append(r.patterns, l.value)
		} else if l.key == "user-agent" {
			r.names = append(r.names, l.value)
		}
	}
	r.rivals = slices.DeleteFunc(slices.Clone(want.Matches), func(m oracle.Rule) bool { return m.Allow == r.winner.Allow })
	for i := 0; ; i++ {
		if k := kinds[i]; k.in(r) {
			return Kind{k.name, k.section, i}
		}
	}
}

// rankIsOpen reports whether "the most octets" could name a rival. The winner's specificity
// is the least that one can count, and the escaped pattern with its wildcards is the most.
func (r *reading) rankIsOpen() bool {
	pattern := func(rule oracle.Rule) string { return r.lines[rule.Line-1].value }
	isPlain := func(rule oracle.Rule) bool { return len(escape(pattern(rule), isNotASCII)) == rule.Specificity }
	return slices.ContainsFunc(r.rivals, func(rival oracle.Rule) bool {
		return !(isPlain(rival) && isPlain(r.winner)) && len(escape(pattern(rival), mayBeEscaped)) >= r.winner.Specificity
	})
}

// A line is read by the grammar of section 2.2, which forgives nothing.
type line struct {
	text       string // with its line end
	key, value string // the key in lower case, or "" if the line is empty or not known
	known      bool
}

var (
	grammar = regexp.MustCompile(`^[ \t]*(?:([A-Za-z-]+)[ \t]*:[ \t]*([^#\r\n]*?))?[ \t]*(?:#.*)?\r?\n?$`)
	// A key that is not here might be forgiven as a misspelling, which section 2.2.4 permits.
	knownKeys = []string{"", "user-agent", "allow", "disallow", "sitemap", "crawl-delay", "host", "clean-param", "request-rate", "content-signal", "content-usage"}
)

func parseLines(robots string) (lines []line) {
	for _, text := range witness.Lines(robots) {
		l := line{text: text}
		if m := grammar.FindStringSubmatch(text); m != nil && slices.Contains(knownKeys, strings.ToLower(m[1])) {
			l.key, l.value, l.known = strings.ToLower(m[1]), m[2], true
		}
		lines = append(lines, l)
	}
	return lines
}

func (l line) isRule() bool { return l.key == "allow" || l.key == "disallow" }

// tidy returns a known line in its usual spelling, and any other with LF for its end.
func (l line) tidy() string {
	if l.key == "" {
		return strings.TrimRight(l.text, "\r\n") + "\n"
	}
	return strings.TrimSuffix(strings.ToUpper(l.key[:1])+l.key[1:]+": "+l.value, " ") + "\n"
}
