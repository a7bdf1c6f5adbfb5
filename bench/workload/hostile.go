package workload

import (
	"fmt"
	"strings"
)

// A Case is a file and a path that are built to be slow together. The path is
// disallowed, in every dialect, by the rule on Line.
type Case struct {
	Robots []byte
	Path   string
	Line   int

	size, lines int
}

// A Shape is a family of hostile cases.
type Shape struct {
	Name  string
	build func(c *Case, pathLen int)
}

// Build returns the case with a file of at most size bytes and a path of about
// pathLen. Both must be at least 256.
func (s Shape) Build(size, pathLen int) Case {
	c := Case{size: size}
	c.add("User-agent: *")
	s.build(&c, pathLen)
	return c
}

// add appends a line, if it fits with room to spare for a short winning rule.
func (c *Case) add(line string) bool {
	const spare = 64
	if len(c.Robots)+len(line)+spare > c.size {
		return false
	}
	c.Robots = append(append(c.Robots, line...), '\n')
	c.lines++
	return true
}

// win is add for a rule that matches and beats all before it.
func (c *Case) win(pattern string) bool {
	ok := c.add("Disallow:" + pattern)
	if ok {
		c.Line = c.lines
	}
	return ok
}

// lose fills the file with rules that do not match, and ends it with one that does.
func (c *Case) lose(pattern func(i int) string, winner string) {
	for i := 0; c.add("Allow:" + pattern(i)); i++ {
	}
	c.Robots = fmt.Appendf(c.Robots, "Disallow:%s\n", winner)
	c.Line = c.lines + 1
}

var repeat = strings.Repeat

// letters returns a name of lower-case letters for each i.
func letters(i int) string {
	name := []byte{'a' + byte(i%26)}
	for i /= 26; i > 0; i /= 26 {
		name = append(name, 'a'+byte(i%26))
	}
	return string(name)
}

// text returns at least n bytes, in pieces drawn from alphabet.
func (g generator) text(n int, alphabet []string) string {
	var text strings.Builder
	for text.Len() < n {
		text.WriteString(g.pick(alphabet...))
	}
	return text.String()
}

var (
	lowerCase    = strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	alphanumeric = append(strings.Split("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", ""), lowerCase...)
	cyrillic     = strings.Split("абвгдежзиклмнопрстуфхцчш", "")
	highBytes    = func() (all []string) { // the google dialect writes each as three
		for c := 0x80; c <= 0xFF; c++ {
			all = append(all, string([]byte{byte(c)}))
		}
		return all
	}()
)

const longLine = 16000 // what every dialect reads whole

// Hostile lists the shapes. The first ones defeat matchers that try rule after
// rule or backtrack; those from "subsequences" on aim at this engine's design.
var Hostile = []Shape{
	{"bare-stars", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n) + "!"
		c.win("/" + repeat("*", c.size-128) + "!")
	}},
	{"stars", func(c *Case, n int) { // the long rule beats the other one wherever it matches
		c.Path = "/" + repeat("a", n)
		c.win("/*a")
		stars := (c.size - 128) / 2
		c.add("Disallow:/" + repeat("*a", stars))
		if stars <= n {
			c.Line = c.lines
		} else if n >= longLine/2+300 { // Google's cut would match where the whole rule does not
			c.Path = c.Path[:longLine/2]
		}
	}},
	{"periodic", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n) + "!"
		for k := min(n, c.size) / 2; k > 0 && c.add("Disallow:/*"+repeat("a", k)+"!"); k-- {
		}
		c.Line = 2
	}},
	{"nested-suffixes", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n) + "!"
		for k := 1; k <= n && c.win("/*"+repeat("a", k)+"*!"); k++ {
		}
	}},
	{"two-stars", func(c *Case, n int) {
		c.Path = "/" + newGenerator(1).text(n, lowerCase) + "!"
		c.lose(func(i int) string { return "/*" + c.Path[1+i%(n-16):][:3+i/(n-16)%12] + "*!" + letters(i%26) }, "/*"+c.Path[1:5]+"*!")
	}},
	{"anchors", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n) + "!"
		c.lose(func(i int) string { return "/" + repeat("*", i%2) + repeat("a", 100) + letters(i) + "$" }, "/*aaaa!$")
	}},
	{"path-prefixes", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n) + "!"
		for k := 1; k < n && c.win(c.Path[:k]+"*a!"); k++ {
		}
	}},
	{"escapes", func(c *Case, n int) {
		c.Path = "/" + repeat("%2F%61", n/6) + "%21"
		for k := 1; k <= n/6 && c.win("/*"+repeat("%2F%61", k)+"%21"); k++ {
		}
	}},
	{"groups", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n)
		c.lose(func(i int) string {
			c.add("Allow:/!")
			c.add("User-agent:*")
			return "/*!" + letters(i)
		}, "/a")
	}},
	{"agents-by-rules", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n)
		for i := 0; len(c.Robots) < c.size/2; i++ {
			c.add("User-agent:" + letters(i))
		}
		c.lose(func(i int) string { return "/!" + letters(i) }, "/a")
	}},
	Subsequences,
	CommonLetters,
	{"armed-suffixes", func(c *Case, n int) { // a long chain of suffixes is looked at everywhere, and changes everywhere
		c.Path = "/" + repeat("a", n)
		c.add("Allow:/" + repeat("*a", min(c.size/8, longLine/2)) + "*!")
		c.lose(func(i int) string { return "/*!*" + repeat("a", i+1) }, "/*aa$")
	}},
	{"duplicates", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n)
		c.lose(func(int) string { return "/*a" }, "/*aaa")
	}},
	{"short-runs", shortRuns("/%3F", 4, alphanumeric)}, // with a copy for the escape
	RandomRuns,
	{"non-ascii-runs", randomRuns(100, cyrillic)},
	{"non-ascii-long-runs", randomRuns(1000, highBytes)},
	{"non-ascii-short-runs", shortRuns("/", 4, highBytes)},
	{"non-ascii-loops", shortRuns("/", 1, highBytes)},
	{"cut-escapes", func(c *Case, n int) { // for Google, runs that start and end inside the path's escapes
		c.Path = "/" + repeat("%C3", n/3) + "!"
		for k := 1; k < n/3 && c.add("Allow:/*3"+repeat("\xC3", k)+"%C*?"); k++ {
		}
		c.lose(func(i int) string { return "/*?" + letters(i) + "%" }, "/*!")
	}},
	{"crowds", func(c *Case, n int) { // rules in fours share every star, and so a gate for each
		c.Path = "/" + repeat("a", n) + "!"
		c.lose(func(i int) string {
			return "/*" + letters(i/4) + repeat("*a", min(c.size/16, 200)) + "*?" + letters(i%4)
		}, "/*a!")
	}},
	{"sparse-forks", func(c *Case, n int) { // each rule leaves the rest on a byte far from theirs
		c.Path = "/" + repeat("!", n)
		c.lose(func(i int) string {
			return "/*" + letters(i/100) + repeat("!", min(i%100, 30)) + "\xFF" + letters(i%100)
		}, "/*!")
	}},
	{"full-lists", func(c *Case, n int) { // at each position, every label of a list must be compared
		c.Path = "/" + repeat("a", n) + "!"
		c.lose(func(i int) string { return "/*" + repeat("a", 8+i/60%100) + "?" + letters(i%60) + repeat("a", 8) }, "/*a!")
	}},
}

// Subsequences makes a loop of every two bytes, and all loops come alive.
var Subsequences = Shape{"subsequences", func(c *Case, n int) {
	g := newGenerator(2)
	c.Path = "/" + g.text(n, lowerCase) + "!"
	c.lose(func(int) string { return "/" + strings.ReplaceAll(g.text(min(n/32, 200), lowerCase), "", "*") + "!!" }, "/*!")
}}

// CommonLetters makes any path without a '^' hard, and disallows it: 400 rules such
// as *e*t*a*^ bring many loops alive, and random runs fill the rest of the file.
var CommonLetters = Shape{"common-letters", func(c *Case, n int) {
	g, common := newGenerator(5), strings.Split("etaoinsrlcdm", "")
	c.Path = g.longPath(n)
	c.lose(func(i int) string {
		if i < 400 {
			return strings.ReplaceAll(g.text(3, common), "", "*") + "^"
		}
		return "*" + g.text(100, lowerCase)
	}, "/")
}}

// RandomRuns makes an automaton node for each byte of file.
var RandomRuns = Shape{"random-runs", randomRuns(100, lowerCase)}

// randomRuns makes long runs that share nothing, and a rule that uses up the
// search's fuel.
func randomRuns(length int, alphabet []string) func(*Case, int) {
	return func(c *Case, n int) {
		g := newGenerator(3)
		c.Path = "/" + repeat("a", n) + "!"
		c.add("Allow:/*" + repeat("a", min(c.size/8, 400)) + "?")
		c.lose(func(int) string { return "/*" + g.text(length, alphabet) + "?" }, "/*a!")
	}
}

// shortRuns makes a loop and a wait, and perhaps a run of its own, for every few bytes.
func shortRuns(start string, length int, alphabet []string) func(*Case, int) {
	return func(c *Case, n int) {
		g := newGenerator(4)
		c.Path = "/" + repeat("a", n) + "!"
		c.lose(func(int) string {
			pattern := start
			for range min(c.size/32, 500) {
				pattern += "*" + g.text(length, alphabet)
			}
			return pattern + "?"
		}, "/*a!")
	}
}
