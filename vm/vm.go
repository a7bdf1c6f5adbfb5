// Package vm matches a compiled robots.txt program against a URL, and finds the
// rule that decides.
//
// One thread starts at the front of the path, and goes on along each pattern that agrees
// with it. Each loop ('*') that it comes to stays live to the end, and only the first
// entry into a loop matters. The path is then read once, front to back, for the runs:
// the literal text that follows the live loops.
//
// For a path of n bytes and a program of m, a match takes O(m + n·(log m + √m/64))
// at worst; bench's BenchmarkHostile shows it. Without hostile input it hardly
// depends on m. An ordinary match on up to 2 KiB allocates nothing, and a hard one
// uses memory that is pooled or that the program keeps.
package vm

import (
	"cmp"
	"slices"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
)

// Match returns the verdict of p on target, which is an absolute URL or a path
// that starts with '/', as it is written. A nil program allows nothing.
func Match(p *compile.Program, target string) Verdict { return execute(p, target, nil) }

// MatchAll returns every rule of p that matches target, the winner first and the
// rest by rank. No rule matches an invalid target, or /robots.txt where that is
// always allowed.
func MatchAll(p *compile.Program, target string) []Rule {
	if p == nil {
		return nil
	}
	late := *p
	l := program.Open(&late)
	l.First = max(l.First, program.SearchFewLoops) // a glance keeps only the best rule
	var ranks []pattern.Rank
	execute(&late, target, &ranks)
	slices.SortFunc(ranks, func(a, b pattern.Rank) int { return cmp.Compare(b, a) })

	var rules []Rule
	listed := make(map[int]bool) // in the google dialect a line can stand for two patterns
	for _, rank := range ranks {
		if line, specificity, text := l.Code.Rule(rank); !listed[line] {
			listed[line] = true
			rules = append(rules, Rule{rank.IsAllow(), line, specificity, text})
		}
	}
	return rules
}
