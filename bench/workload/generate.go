// Package workload makes robots.txt files and URLs for benchmarks and tests:
// seeded imitations of real input, and hostile files with known answers.
package workload

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/robotsvm/robotsvm/bench/corpus"
)

// Agent is the product token that every workload is read for.
const Agent = "ExampleBot"

// A Mix is the share of a file's rules that have a wildcard.
type Mix float64

const (
	Plain    Mix = 0
	Wildcard Mix = 1
)

// Typical returns n hosts shaped like a sample of 19,000 real files: a quarter
// allow everything, 38% use wildcards, and the rest have a median of 15 rules.
// Paths have a median of 30 bytes; 12% have a query and 2% an escape.
func Typical(seed uint64, n int) []corpus.Host {
	g := newGenerator(seed)
	hosts := make([]corpus.Host, n)
	for i := range hosts {
		rules, mix := 1+int(g.logNormal(15, 1.2)), Plain
		switch p := g.Float64(); {
		case p < 0.25:
			rules = 0
		case p < 0.25+0.38:
			mix = 0.45
		}
		hosts[i] = g.host(rules, mix, rules, 80)
		for range g.IntN(4) * g.IntN(3) {
			hosts[i].Robots = fmt.Appendf(hosts[i].Robots, "\n# %s\nUser-agent: %sbot\nDisallow: /\n", g.word(), g.word())
		}
	}
	return hosts
}

// Large returns one host with the given number of rules, and URLs that aim at
// all parts of its file.
func Large(seed uint64, rules int, mix Mix) corpus.Host {
	return newGenerator(seed).host(rules, mix, rules, 2000)
}

// Scaled returns one host with the given number of rules, at least 10. For one
// seed and mix, the URLs are the same and a smaller file starts a larger one.
func Scaled(seed uint64, rules int, mix Mix) corpus.Host {
	return newGenerator(seed).host(rules, mix, 10, 2000)
}

// LongPaths returns one host with 100 rules and paths of the given length.
func LongPaths(seed uint64, pathLen int, mix Mix) corpus.Host {
	g := newGenerator(seed)
	h := g.host(100, mix, 0, 0)
	for range max(8, min(500, 1<<18/pathLen)) {
		h.URLs = append(h.URLs, "https://"+h.Name+g.longPath(pathLen))
	}
	return h
}

type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 9309))} }

// host makes a file of rules, and URLs of which a fifth aim at its first aimed rules.
func (g generator) host(rules int, mix Mix, aimed, urls int) corpus.Host {
	h := corpus.Host{Name: "www." + g.rareWord() + g.rareWord() + ".example", Robots: []byte("User-agent: *\n")}
	forURLs := newGenerator(g.Uint64()) // not disturbed by the number of rules
	patterns := make([]string, rules)
	for i := range patterns {
		key := "Disallow"
		if g.IntN(8) == 0 {
			key = "Allow"
		}
		patterns[i] = g.pattern(mix, i)
		h.Robots = fmt.Appendf(h.Robots, "%s: %s\n", key, patterns[i])
	}
	if rules == 0 {
		h.Robots = append(h.Robots, "Disallow:\n"...)
	}
	h.Robots = fmt.Appendf(h.Robots, "\nSitemap: https://%s/sitemap.xml\n", h.Name)
	for range urls {
		h.URLs = append(h.URLs, "https://"+h.Name+forURLs.path(patterns[:aimed]))
	}
	return h
}

// pattern returns rule number i of a file. As in real files, only the first few
// are broad: a long list names single pages and parameters.
func (g generator) pattern(mix Mix, i int) string {
	name := g.word()
	if i >= 50 {
		name += "-" + g.rareWord()
	}
	if g.Float64() >= float64(mix) {
		return g.pick("/", "/", "/"+g.word()+"/", "/"+g.word()+"/"+g.word()+"/") + name + g.pick("/", "/", "", ".html")
	}
	switch p := g.IntN(26); {
	case p < 6:
		return "/*/" + name + g.pick("/", "")
	case p < 10:
		return "/*" + g.pick("?", "&", "") + name + "="
	case p < 16:
		return "/" + g.word() + "/*" + g.pick("/", "-", "") + name
	case p < 22:
		return "/*/" + g.word() + "/*" + g.pick("/", "?") + name
	}
	return "/*" + name + g.pick(".pdf", ".php", "/") + "$"
}

func (g generator) path(patterns []string) string {
	path := g.plainPath()
	if len(patterns) > 0 && g.IntN(5) == 0 {
		pattern, anchored := strings.CutSuffix(patterns[g.IntN(len(patterns))], "$")
		if path = strings.ReplaceAll(pattern, "*", g.word()); anchored {
			return path
		}
		path += g.word()
	}
	if g.IntN(50) == 0 {
		path += g.pick("%20", "%C3%A9", "%2F") + g.word()
	}
	if g.IntN(100) < 12 {
		path += "?" + g.word() + "=" + g.word()
	}
	return path
}

func (g generator) plainPath() string {
	path := "/" + g.word()
	for length := int(g.logNormal(27, 0.75)); len(path) < length; {
		path += g.pick("/", "/", "-") + g.word()
	}
	return path
}

// longPath returns n bytes of ordinary paths, end to end.
func (g generator) longPath(n int) string {
	var path []byte
	for len(path) < n {
		path = append(path, g.plainPath()...)
	}
	return string(path[:n])
}

var commonWords = strings.Fields(`en news search blog products user api images category page
	admin help about account cart video tag login static media article docs forum shop store
	print feed share sort filter ajax download events jobs archive profile comments review`)

// word returns a word that many paths and rules share, or a rare one.
func (g generator) word() string {
	if g.IntN(2) == 0 {
		return commonWords[g.IntN(1+g.IntN(len(commonWords)))]
	}
	return g.rareWord()
}

func (g generator) rareWord() string {
	var w []byte
	for range 2 + g.IntN(3) {
		w = append(w, "bcdfghklmnprstvw"[g.IntN(16)], "aeiou"[g.IntN(5)])
	}
	return string(w)
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) logNormal(median, sigma float64) float64 {
	return median * math.Exp(sigma*g.NormFloat64())
}
