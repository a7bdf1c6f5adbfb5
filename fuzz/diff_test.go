package fuzz

import (
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/oracle"
)

// FuzzDiff checks a report with the oracle: each witness shows its lines, and no path that
// comes close to the rules, nor any short one, shows a pair that is not there.
func FuzzDiff(f *testing.F) {
	seed(f, numbers(200)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		rs := s.ruleSet(s.shape(8))
		d, rules := robotsvm.Dialect(rs.below(3)), rs.lines()
		if len(strings.Join(rules, "")) > 400 {
			return // the oracle would take all the time
		}
		bodies := [2][]byte{rs.file(rules), rs.file(slices.Concat(rules[rs.below(len(rules)):], rs.lines()[:rs.below(3)]))}
		report, err := diff.Compare(t.Context(), bodies[0], bodies[1], diff.Options{Dialect: d, MaxSteps: 5_000_000})
		if err != nil {
			t.Fatal(err)
		}
		judge := func(token string) func(url string) [2]diff.Verdict {
			files := [2]oracle.File{oracle.Read(oracle.Dialect(d), bodies[0], token), oracle.Read(oracle.Dialect(d), bodies[1], token)}
			return func(url string) (verdicts [2]diff.Verdict) {
				for i, file := range files {
					r := file.Decide(url)
					verdicts[i] = diff.Verdict{Allowed: r.Allowed, Line: r.Winner().Line, Text: r.Winner().Text}
				}
				return verdicts
			}
		}
		for _, found := range report.Differences {
			for _, name := range found.Agents {
				if got := judge(strings.Replace(name, "*", "other", 1))(found.Witness); got != [2]diff.Verdict{found.Old, found.New} || got[0].Allowed == got[1].Allowed {
					t.Fatalf("%q in %v: %+v, but %s gets %v", bodies, d, found, name, got)
				}
			}
		}

		token := pick(rs.source, tokens...)
		verdicts, name := judge(token), "*"
		if slices.ContainsFunc(bodies[:], func(body []byte) bool { return syntax.NewDirectory(body, d).Has(token) }) {
			name = token
		}
		for i := 0; i < 60 && report.Undecided == nil; i++ {
			url := "https://h" + pick(rs.source, rs.path(), "/"+rs.text(6, rs.alphabet))
			if v := verdicts(url); v[0].Allowed != v[1].Allowed && !slices.ContainsFunc(report.Differences, func(found diff.Difference) bool {
				return v == [2]diff.Verdict{found.Old, found.New} && slices.ContainsFunc(found.Agents, func(a string) bool { return strings.EqualFold(a, name) })
			}) {
				t.Fatalf("%q in %v: missed %q for %s: %v", bodies, d, url, token, v)
			}
		}
	})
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
