// Package oracle answers the same question as robotsvm in the most obvious way:
// it reads the whole file for each target and tries every rule. It shares no
// code with the engine, so that each can be tested against the other, and it is
// meant to be read beside docs/semantics.md. It is slow: a rule costs its length
// times that of the path.
//
// It checks neither the size of the file nor the tokens.
package oracle

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Dialect decides how a file is read and how its rules are ranked.
type Dialect int

// The dialects, numbered as in package robotsvm.
const (
	Standard Dialect = iota
	Exact
	Google
)

// A Rule is a line that matches a target.
type Rule struct {
	Allow       bool
	Line        int
	Specificity int
	Text        string
}

// A Result is the answer for one target.
type Result struct {
	Allowed bool
	Invalid bool   // the target is neither an absolute URL nor a path
	Matches []Rule // the winner first, then the others by rank
}

// Winner returns the rule that decided, or the zero Rule.
func (r Result) Winner() Rule {
	if len(r.Matches) == 0 {
		return Rule{}
	}
	return r.Matches[0]
}

// Decide says whether the robots.txt file in body lets a crawler fetch target.
// The crawler's own product token comes first, then any fallbacks.
func Decide(d Dialect, body []byte, target string, tokens ...string) Result {
	return Read(d, body, tokens...).Decide(target)
}

// A File holds the rules that bind one crawler, for asking about many targets.
type File struct {
	dialect Dialect
	rules   []record
	usage   []record
}

type record struct {
	key, value, text string // the key is "" for a line that is no record
	line             int
}

// Read is the first half of Decide.
func Read(d Dialect, body []byte, tokens ...string) File {
	type group struct {
		names []string
		rules []record
	}
	var groups []group
	all := records(d, body)
	for _, r := range all {
		last := len(groups) - 1
		switch {
		case r.key == "user-agent" && (last < 0 || groups[last].rules != nil):
			groups = append(groups, group{names: []string{name(d, r.value)}})
		case r.key == "user-agent":
			groups[last].names = append(groups[last].names, name(d, r.value))
		case (r.key == "allow" || r.key == "disallow") && last >= 0:
			groups[last].rules = append(groups[last].rules, r)
		}
	}
	f, token := File{dialect: d}, ""
	for _, token = range append(slices.Clone(tokens), "*") {
		named := false
		for _, g := range groups {
			if slices.Contains(g.names, lower(token)) {
				named, f.rules = true, append(f.rules, g.rules...)
			}
		}
		if named {
			break
		}
	}
	f.usage = usageRecords(d, all, lower(token))
	return f
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func records(d Dialect, body []byte) []record {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(body))
	read := readLine
	if d == Google {
		text, read = trimGoogleBOM(string(body)), readGoogleLine
	}
	var all []record
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		r := read(d, line)
		r.line = i + 1
		all = append(all, r)
	}
	return all
}

func readLine(d Dialect, line string) record {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	key, value, hasColon := strings.Cut(line, ":")
	key, value = lower(strings.TrimSpace(key)), strings.TrimSpace(value)
	if d == Standard {
		if w := words(line); (!hasColon || forgive(key) == "") && len(w) == 2 {
			if key := forgive(lower(strings.TrimSuffix(w[0], ";"))); key != "" {
				return record{key: key, value: strings.TrimSpace(w[1]), text: line}
			}
		}
		key = cmp.Or(forgive(key), key)
	}
	if !hasColon {
		return record{}
	}
	return record{key: key, value: value, text: line}
}

var spellings = map[string]string{
	"useragent": "user-agent", "useragnet": "user-agent", "allow": "allow",
	"disallow": "disallow", "disallowed": "disallow", "dissallow": "disallow", "dissalow": "disallow",
	"disalow": "disallow", "diasllow": "disallow", "disallaw": "disallow", "disllow": "disallow",
	"sitemap": "sitemap", "sitemaps": "sitemap", "crawldelay": "crawl-delay",
}

// forgive returns the known key that a lower-case key spells, or "".
func forgive(key string) string { return spellings[squeeze(key)] }

func squeeze(key string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x80 || strings.ContainsRune(" \t-_", r) {
			return -1
		}
		return r
	}, key)
}

var (
	wildcard     = regexp.MustCompile(`^\*([ \t\v\f]|$)`)
	standardName = regexp.MustCompile(`^[A-Za-z0-9_.-]*`)
	googleName   = regexp.MustCompile(`^[A-Za-z_-]*`)
)

// name returns whom a User-agent value names, in lower case.
func name(d Dialect, value string) string {
	switch {
	case d == Exact:
		return lower(value)
	case wildcard.MatchString(value):
		return "*"
	case d == Google:
		return lower(googleName.FindString(value))
	}
	return lower(standardName.FindString(value))
}

var absoluteURL = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://[^/?#]+`)

// Decide is the second half of the function Decide.
func (f File) Decide(target string) Result {
	var matches []Rule
	if f.dialect == Google {
		matches = googleMatches(f.rules, target)
	} else {
		path, valid := pathOf(target)
		if !valid {
			return Result{Invalid: true}
		}
		if slices.Equal(path, octets("/robots.txt", false)) {
			return Result{Allowed: true}
		}
		for _, r := range f.rules {
			obeyed := strings.HasPrefix(r.value, "/") || f.dialect == Standard && strings.HasPrefix(r.value, "*")
			if pattern := octets(r.value, true); obeyed && match(pattern, path) {
				matches = append(matches, Rule{r.key == "allow", r.line, literals(pattern), r.text})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Rule) int { // equals stay in line order
		switch {
		case a.Specificity != b.Specificity:
			return b.Specificity - a.Specificity
		case a.Allow == b.Allow:
			return 0
		case a.Allow:
			return -1
		}
		return 1
	})
	result := Result{Matches: matches}
	winner := result.Winner()
	result.Allowed = len(matches) == 0 || winner.Allow || f.dialect == Google && winner.Specificity == 0
	return result
}

// pathOf returns the path and query of a target, if that is valid.
func pathOf(target string) (path []octet, valid bool) {
	origin := absoluteURL.FindString(target)
	text, _, _ := strings.Cut(target[len(origin):], "#")
	return octets("/"+strings.TrimPrefix(text, "/"), false), origin != "" || strings.HasPrefix(target, "/")
}

func literals(pattern []octet) int {
	return len(slices.DeleteFunc(slices.Clone(pattern), func(o octet) bool { return o == star || o == end }))
}

// An octet is a byte, a byte plus escaped, or in a pattern star or end.
type octet int

const (
	escaped octet = 256
	star    octet = -1
	end     octet = -2
)

func octets(s string, isPattern bool) []octet {
	out := make([]octet, 0, len(s))
	for i := 0; i < len(s); i++ {
		o := octet(s[i])
		if c, ok := escapeAt(s, i); ok {
			o = octet(c)
			if strings.IndexByte(":/?[]@!&'()+,;=", c) >= 0 {
				o += escaped
			}
			i += 2
		} else if isPattern {
			o = operator(s, i)
		}
		out = append(out, o)
	}
	return out
}

// operator returns what the unescaped byte pattern[i] means.
func operator(pattern string, i int) octet {
	switch {
	case pattern[i] == '*':
		return star
	case pattern[i] == '$' && i == len(pattern)-1:
		return end
	}
	return octet(pattern[i])
}

func escapeAt(s string, i int) (byte, bool) {
	if s[i] != '%' || i+3 > len(s) {
		return 0, false
	}
	c, err := strconv.ParseUint(s[i+1:i+3], 16, 8)
	return byte(c), err == nil
}

// match reports whether pattern matches a prefix of path.
func match(pattern, path []octet) bool {
	at := []int{0} // in order, all lengths of path that the pattern so far can match
	for _, o := range pattern {
		next := at[:0] // a length is read before its place is written
		if o == star {
			for i := at[0]; i <= len(path); i++ {
				next = append(next, i)
			}
			at = nil
		}
		for _, i := range at {
			if o == end && i == len(path) {
				next = append(next, i)
			} else if i < len(path) && path[i] == o {
				next = append(next, i+1)
			}
		}
		if at = next; len(at) == 0 {
			return false
		}
	}
	return true
}

func words(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
}

// lower folds ASCII letters and no others.
func lower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c - 'A' + 'a'
		}
	}
	return string(b)
}
