package fuzz

// This file generates rules, and paths that come close to them.

import "strings"

// Alphabets are small, so that rules overlap.
var alphabets = [][]string{
	{"a", "b", "/"},
	{"a", "a", "a", "a", "b"}, // periodic: uses up the search's fuel
	{"a", "/", "%2F", "%2f", "%61", "%", "2F", "\xAF", "%AF", "é", "%C3", "%A9", "%2A", "$", "%24", "%23", "%25", "?"},
	{"%", "C", "3", "9", "%C3", "%A9", "%c3", "é", "a"},             // escapes that Google's stars can cut
	strings.Split("abcdefghijklmnopqrstuvwxyz-./?=&!~\x01\xff", ""), // wide forks
	{"/", "a", "/index.html", "robots.txt", "%72", "obots.txt"},
	{"a", "A", "/", "?", "=", "&", ".", "+", ";"},
	{"a", "/", "%61", "é", "%C3%A9", "%c3%a9", "~", "%7E", "%2A", "%24"},
}

// A shape bounds the sizes of a rule set. The larger ones reach forks, sieves, the
// larger room for live loops, and the automaton.
type shape struct {
	rules, stars int // in the set, and in a pattern
	runLen, gap  int // the pieces between stars, and those that a star skips in a path
}

func (s *source) shape(maxRules int) shape {
	sh := shape{
		rules:  min(maxRules, pick(s, 2, 3, 4, 6, 8, 12, 24, 40, 80, 400)),
		runLen: pick(s, 1, 2, 2, 3, 5, 10, 20),
		stars:  pick(s, 0, 1, 1, 2, 3, 12),
		gap:    pick(s, 1, 3, 3, 70, 300),
	}
	if sh.rules <= 12 && s.oneIn(8) {
		sh.runLen = 400 // labels that no list or fork holds whole
	}
	return sh
}

// thriftyShape is small three times in four. Otherwise it takes a shape the more rarely the more it
// costs, so that all get about the same share of the time. The fuzzer's bytes have no say in
// either choice: coverage would keep to the large ones.
func (s *source) thriftyShape() shape {
	if s.rest.IntN(4) > 0 {
		return shape{rules: pick(s, 1, 2, 2, 3), runLen: pick(s, 1, 2, 3), stars: s.below(3), gap: pick(s, 1, 3)}
	}
	for {
		sh := s.shape(400)
		const least = 24 // the cost of two short patterns
		if cost := sh.rules*((2+sh.stars)*(4+sh.runLen)+sh.stars*sh.gap/4) + sh.gap/2; s.rest.IntN(cost) < least {
			return sh
		}
	}
}

// A ruleSet is patterns with a way to make paths that come close to them.
type ruleSet struct {
	*source
	shape
	alphabet []string
	patterns []string
}

func (s *source) ruleSet(sh shape) *ruleSet {
	rs := &ruleSet{source: s, shape: sh, alphabet: pick(s, alphabets...)}
	start := pick(s, "/", "/", "/*", "")
	if s.oneIn(3) { // patterns end about where a listed label or a window does
		start += strings.Repeat("c", pick(s, 28, 29, 30, 31, 32, 61, 63))
	}
	for range sh.rules {
		pattern := start + s.text(sh.runLen, rs.alphabet)
		if len(rs.patterns) > 0 && s.oneIn(2) {
			other := pick(s, rs.patterns...)
			pattern = other[:len(other)-s.below(len(other)+1)] + s.text(1, rs.alphabet)
		}
		for range s.below(sh.stars + 1) {
			pattern += "*" + s.text(sh.runLen, rs.alphabet)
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

// path returns a path that matches a few patterns, or nearly does.
func (rs *ruleSet) path() string {
	gap := pick(rs.source, 0, 1, rs.gap, rs.gap, rs.gap)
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
