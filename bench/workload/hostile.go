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

func (g generator) text(n int, alphabet string) string {
	runes := []rune(alphabet)
	var text strings.Builder
	for text.Len() < n {
		text.WriteRune(runes[g.IntN(len(runes))])
	}
	return text.String()
}

const (
	alphabet = "abcdefghijklmnopqrstuvwxyz"
	longLine = 16000 // what every dialect reads whole
)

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
		c.Path = "/" + newGenerator(1).text(n, alphabet) + "!"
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
	{"subsequences", subsequences(1 << 30)},
	{"unbuilt-loops", subsequences(18 << 10)}, // the most loops that each match builds an automaton for
	{"armed-suffixes", func(c *Case, n int) { // a long chain of suffixes is looked at everywhere, and changes everywhere
		c.Path = "/" + repeat("a", n)
		c.add("Allow:/" + repeat("*a", min(c.size/8, longLine/2)) + "*!")
		c.lose(func(i int) string { return "/*!*" + repeat("a", i+1) }, "/*aa$")
	}},
	{"duplicates", func(c *Case, n int) {
		c.Path = "/" + repeat("a", n)
		c.lose(func(int) string { return "/*a" }, "/*aaa")
	}},
	{"short-runs", func(c *Case, n int) { // a loop, a wait and a run of its own for every few bytes, and a copy for the escape
		g := newGenerator(4)
		c.Path = "/" + repeat("a", n) + "!"
		c.lose(func(int) string {
			pattern := "/%3F"
			for range 20 {
				pattern += "*" + g.text(4, alphabet+"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
			}
			return pattern
		}, "/*a!")
	}},
	{"random-runs", randomRuns(alphabet, 1<<30)},                      // an automaton node for each byte of file
	{"unbuilt-runs", randomRuns(alphabet, 48<<10)},                    // the largest automaton that each match builds
	{"non-ascii-runs", randomRuns("абвгдежзиклмнопрстуфхцчш", 1<<30)}, // three nodes a byte in the google dialect
}

// subsequences makes up to size bytes of rules in which two bytes make a loop, and all loops come alive.
func subsequences(size int) func(*Case, int) {
	return func(c *Case, n int) {
		g := newGenerator(2)
		c.size = min(c.size, size)
		c.Path = "/" + g.text(n, alphabet) + "!"
		c.lose(func(int) string { return "/" + strings.ReplaceAll(g.text(min(n/32, 200), alphabet), "", "*") + "!!" }, "/*!")
	}
}

// randomRuns makes up to size bytes of long runs that share nothing, and a few
// rules that use up the filter's fuel.
func randomRuns(alphabet string, size int) func(*Case, int) {
	return func(c *Case, n int) {
		g := newGenerator(3)
		c.size = min(c.size, size)
		c.Path = "/" + repeat("a", n) + "!"
		c.add("Allow:/*" + repeat("a", min(c.size/8, 400)) + "?")
		c.lose(func(int) string { return "/*" + g.text(100, alphabet) + "?" }, "/*a!")
	}
}
