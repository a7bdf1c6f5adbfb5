// Package vm matches a compiled robots.txt program against a URL, and finds the
// rule that decides.
//
// One thread walks the program's tree from the start of the path. Each loop ('*')
// that it passes stays live to the end, and only the first entry into a loop
// matters. The path is then read once, front to back, for the runs: the literal
// text that follows the live loops.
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
	"github.com/robotsvm/robotsvm/internal/uri"
	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/normalize"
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
	// The earlier strategies keep only the best rule.
	late := *p
	l := program.Open(&late)
	l.Route.First = max(l.Route.First, program.SearchOnStack)
	var ranks []pattern.Rank
	execute(&late, target, &ranks)

	slices.Sort(ranks)
	accepted := slices.Compact(ranks)
	ranks = accepted
	for s := range l.Shadows() {
		if _, ok := slices.BinarySearch(accepted, s.By); ok {
			ranks = append(ranks, s.Rule)
		}
	}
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

// execute is the one path of every match, and the only place that chooses a
// strategy. It tries them from the fastest, and each says why it stopped. If all
// is not nil, it gets each rule that an action accepts, perhaps more than once.
func execute(prog *compile.Program, target string, all *[]pattern.Rank) Verdict {
	if prog == nil {
		return Verdict{}
	}
	p := program.Open(prog)
	best, stop := pattern.NoRule, notStarted

	// Most targets are settled before any byte that needs normalizing is reached.
	if tail := uri.Tail(target); isOrdinary(tail) && p.Dialect != normalize.Google {
		if p.Route.Tries(program.ByHead) && p.Head.Decides(tail) {
			return newVerdict(p, p.Head.Best)
		}
		if p.Route.Tries(program.SearchAsWritten) && !p.Escapes {
			j := job{asWritten: true, settled: p.Route.Tries(program.ByHead) && p.Head.Settles(tail)}
			if best, stop = searchOnStack(p, tail, j); stop == finished {
				return newVerdict(p, best)
			}
		}
		target = tail
	}

	path, normal := "", false
	if stop != atEscape {
		path, normal = normalize.Tail(target, p.Dialect)
	}
	if !normal && len(target) <= shortTarget {
		path = word.String(normalize.AppendPath(make([]byte, 0, 2*shortTarget+1), target, p.Dialect))
	} else if !normal {
		path = word.String(normalize.AppendPath(make([]byte, 0, 2*longTarget+1), target, p.Dialect))
	}
	switch {
	case path == "":
		return newVerdict(p, pattern.Invalid)
	case path == robotsTxt && p.Dialect != normalize.Google && !p.NoExemption:
		return newVerdict(p, pattern.RobotsTxt)
	case p.Start == 0:
		return newVerdict(p, p.Head.Best)
	}

	if stop <= atEscape && p.Route.Tries(program.SearchOnStack) {
		best, stop = searchOnStack(p, path, job{all: all})
	}
	if stop <= outOfRoom && p.Route.Tries(program.SearchInPool) {
		best, stop = searchInPool(p, path, job{all: all})
	}
	if stop != finished {
		best = byAutomaton(p, path, job{all: all})
	}
	return newVerdict(p, best)
}

// Buffers on the stack come in two sizes because each must be cleared.
const (
	shortTarget = 191
	longTarget  = 2048
)

const robotsTxt = "/robots.txt"

// isOrdinary reports whether tail starts as a path in normal form does, and is no
// spelling of /robots.txt. It is false for few other tails.
func isOrdinary(tail string) bool {
	return tail != "" && tail[0] == '/' &&
		(len(tail) <= 2 || tail[1] != '%' && (tail[1] != 'r' || tail[2] != 'o' && tail[2] != '%'))
}
