package fuzz

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
)

// seed adds the seeds of a target, unless the campaign wants to see what the
// fuzzer finds from nothing.
func seed(f *testing.F, seeds ...string) {
	if os.Getenv("ROBOTSVM_FUZZ_UNSEEDED") == "" {
		for _, s := range seeds {
			f.Add([]byte(s))
		}
	}
}

// numbers returns n seeds for a target that reads a source.
func numbers(n int) (seeds []string) {
	for i := range n {
		h := fnv.New32()
		fmt.Fprint(h, i)
		seeds = append(seeds, string(h.Sum(nil)[3:]))
	}
	return seeds
}

// A source makes choices: the first from the fuzzer's bytes, so that coverage can
// steer them, and the rest from a generator that those bytes seed.
type source struct {
	data []byte
	rest *rand.Rand
}

func newSource(data []byte) *source {
	h := fnv.New64()
	h.Write(data)
	return &source{data, rand.New(rand.NewPCG(h.Sum64(), 1))}
}

// below returns a number from 0 to n-1.
func (s *source) below(n int) int {
	if len(s.data) == 0 || n > 256 {
		return s.rest.IntN(n)
	}
	c := int(s.data[0])
	s.data = s.data[1:]
	return c % n
}

func (s *source) oneIn(n int) bool { return s.below(n) == n-1 }

func pick[T any](s *source, choices ...T) T { return choices[s.below(len(choices))] }

// text returns up to n of the pieces.
func (s *source) text(n int, pieces []string) string {
	var text strings.Builder
	for range s.below(n + 1) {
		text.WriteString(pick(s, pieces...))
	}
	return text.String()
}

// Alphabets are small, so that rules overlap.
var alphabets = [][]string{
	{"a", "b", "/"},
	{"a", "a", "a", "a", "b"}, // periodic: uses up the search's fuel
	{"a", "/", "%2F", "%2f", "%61", "%", "2F", "\xAF", "%AF", "é", "%C3", "%A9", "%2A", "$", "%24", "%23", "%25", "?"},
	{"%", "C", "3", "9", "%C3", "%A9", "%c3", "é", "a"},             // escapes that Google's stars can cut
	strings.Split("abcdefghijklmnopqrstuvwxyz-./?=&!~\x01\xff", ""), // wide forks
	{"/", "a", "/index.html", "robots.txt", "%72", "obots.txt"},
}

// A ruleSet is patterns with a way to make paths that come close to them.
type ruleSet struct {
	*source
	alphabet []string
	patterns []string
}

// ruleSet draws a size as well as contents. The larger ones reach forks, sieves, the
// larger room for live loops, and the automaton.
func (s *source) ruleSet(maxRules int) *ruleSet {
	rs := &ruleSet{source: s, alphabet: pick(s, alphabets...)}
	rules := min(maxRules, pick(s, 2, 3, 4, 6, 8, 12, 24, 40, 80, 400))
	runLen, stars := pick(s, 1, 2, 2, 3, 5, 10, 20), pick(s, 0, 1, 1, 2, 3, 12)
	if rules <= 12 && s.oneIn(8) {
		runLen = 400 // labels that no list or fork holds whole
	}
	start := pick(s, "/", "/", "/*", "")
	if s.oneIn(3) { // patterns end about where a listed label or a window does
		start += strings.Repeat("c", pick(s, 28, 29, 30, 31, 32, 61, 63))
	}
	for range rules {
		pattern := start + s.text(runLen, rs.alphabet)
		if len(rs.patterns) > 0 && s.oneIn(2) {
			other := pick(s, rs.patterns...)
			pattern = other[:len(other)-s.below(len(other)+1)] + s.text(1, rs.alphabet)
		}
		for range s.below(stars + 1) {
			pattern += "*" + s.text(runLen, rs.alphabet)
		}
		rs.patterns = append(rs.patterns, pattern+pick(s, "", "", "", "$"))
	}
	return rs
}

func (rs *ruleSet) lines() (lines []string) {
	for _, p := range rs.patterns {
		lines = append(lines, pick(rs.source, "Allow: ", "Disallow: ")+p)
	}
	return lines
}

// tokens are those that file may name, and one that it does not.
var tokens = []string{"a", "b", "other"}

// file returns a file with the rules in a few groups, and with some of them again or misspelt.
func (rs *ruleSet) file(rules []string) []byte {
	text := "User-agent: *\n"
	for _, rule := range rules {
		text += pick(rs.source, "", "", "", "", "", "User-agent: a\n", "User-agent: B\n", "User-agent: *\n", "User-agent: a1\n", "Crawl-delay: 1\n") + rule + "\n"
		if rs.oneIn(4) {
			text += strings.Replace(pick(rs.source, rules...), "Disallow", pick(rs.source, "Disallow", "Disalow", "Disllow"), 1) + pick(rs.source, "\n", "*\n")
		}
	}
	return []byte(text)
}

// path returns a path that matches a few patterns, or nearly does.
func (rs *ruleSet) path() string {
	gap := pick(rs.source, 0, 1, 3, 3, 70, 300)
	var path string
	for range 1 + rs.below(2)*rs.below(4) {
		for i, run := range strings.Split(strings.TrimSuffix(pick(rs.source, rs.patterns...), "$"), "*") {
			if i > 0 && len(path) < 600 {
				path += rs.text(gap, rs.alphabet)
			}
			path += run
		}
	}
	switch at := rs.below(len(path) + 1); rs.below(8) {
	case 0:
		path = path[:at]
	case 1:
		path = path[:at] + pick(rs.source, "#", "*", "%", "%62", pick(rs.source, rs.alphabet...)) + path[at:]
	case 2:
		path += rs.text(gap, rs.alphabet)
	case 3:
		path += "#f"
	case 4: // it ends about where a window does
		path = "/" + strings.Repeat("c", max(0, 63+rs.below(4)-len(path))) + path
	}
	return "/" + strings.TrimPrefix(path, "/")
}

func mustCompile(t *testing.T, robots string, d robotsvm.Dialect) *robotsvm.Rules {
	t.Helper()
	rules, err := robotsvm.Compile([]byte(robots), "bot", robotsvm.WithDialect(d))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}
