// Package vm runs a compiled program over a path and finds the best rule.
//
// One thread walks the tree from the start of the path (walk.go). Each loop that it
// passes stays live to the end, and only the first entry into a loop matters. The
// path is then read once, front to back, in one of two ways:
//
//   - filter.go: a filter finds the few positions where a run may start, and a
//     thread walks from each. This is the fast way, but hostile input can make it
//     quadratic, so it has fuel in proportion to the path.
//   - automaton.go: if the fuel runs out, an Aho-Corasick automaton finds all
//     runs at once.
//
// For a path of n bytes and a program of m, a match takes O(m + n·(log m + √m/64))
// at worst; bench's BenchmarkHostile shows it. Without hostile input it hardly
// depends on m. Matching allocates nothing: what does not fit the stack is pooled.
package vm

import (
	"cmp"
	"slices"
	"sync"

	"github.com/robotsvm/robotsvm/compile"
)

// Run returns the rank of the best rule of p that matches path, or 0. The path
// must be in normal form.
func Run(p *compile.Program, path string) compile.Rank {
	if p.Start == 0 {
		return 0
	}
	if isLong(p, path) {
		return runLong(p, path)
	}
	var live [shortLoops]thread
	return run(p, path, live[:0])
}

// The room for live loops on the stack comes in two sizes, because it must be
// cleared, and because running out of it wastes the work so far.
const (
	shortLoops = 8
	longLoops  = 64
	longPath   = 4 * blockSize
)

func isLong(p *compile.Program, path string) bool { return len(path) > longPath && p.Work > 0 }

//go:noinline
func runLong(p *compile.Program, path string) compile.Rank {
	var live [longLoops]thread
	return run(p, path, live[:0])
}

func run(p *compile.Program, path string, live []thread) compile.Rank {
	var m machine // not a literal, which the compiler builds elsewhere and copies
	m.code, m.path, m.live = p.Code, path, live
	m.walk(int(p.Start), 0)
	if len(m.live) == 0 || m.filter(fuelPerMatch, false) {
		return m.best
	}
	return runLarge(p, path, nil)
}

// Try is Run for a path that starts with '/' but may not be in normal form, and
// may still have its fragment. It reads no more of the path than p needs. If it
// meets a '%' or a '#' there, or the match is a hard one, ok is false and the
// caller must normalize the path and call Run.
func Try(p *compile.Program, path string) (best compile.Rank, ok bool) {
	if p.Start == 0 || p.Escapes || isLong(p, path) {
		return 0, p.Start == 0
	}
	var m machine
	var live [shortLoops]thread
	m.code, m.path, m.live = p.Code, path, live[:0]
	if head := &p.Head; head.Settles(path) {
		m.best = head.Best
		for i, loop := range &head.Loops {
			if loop != 0 {
				m.enter(loop, i)
			}
		}
	} else if stop := m.walk(int(p.Start), 0); stop < len(path) && (path[stop] == '%' || path[stop] == '#') {
		return 0, false // no label holds either byte, so the first of them stops the walk
	}
	ok = len(m.live) == 0 || m.filter(fuelPerMatch, true)
	return m.best, ok
}

// All returns the ranks of all rules of p that match path, best first. The path
// must be in normal form.
func All(p *compile.Program, path string) []compile.Rank {
	if p.Start == 0 {
		return nil
	}
	var all []compile.Rank
	runLarge(p, path, &all)
	slices.Sort(all)
	all = slices.Compact(all)
	accepted := all
	for rule, by := range p.Shadowed() {
		if _, ok := slices.BinarySearch(accepted, by); ok {
			all = append(all, rule)
		}
	}
	slices.SortFunc(all, func(a, b compile.Rank) int { return cmp.Compare(b, a) })
	return all
}

// scratch is the memory of a match that outgrew the stack. It serves any program.
type scratch struct {
	live    []thread
	builder compile.AutomatonBuilder
	waiting waiting
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// runLarge is Run with room for any number of loops. It adds each rule that
// matches to all, if that is not nil, perhaps more than once.
func runLarge(p *compile.Program, path string, all *[]compile.Rank) compile.Rank {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	// The first walk enters at most one loop at each position.
	s.live = slices.Grow(s.live[:0], max(maxFilterLoops, min(len(path), int(p.Work))+1))
	m := machine{code: p.Code, path: path, live: s.live, all: all}
	m.walk(int(p.Start), 0)
	entered := len(m.live)

	// Spend on the filter about as much as the automaton would cost.
	fuel := fuelPerMatch
	a := p.Automaton
	if a == nil {
		fuel += int(p.Work)
	}
	if entered == 0 || entered <= maxFilterLoops && m.filter(fuel, false) {
		return m.best
	}
	if a == nil {
		a = s.builder.Build(p)
	}
	s.waiting.run(&m, a, m.live[:entered])
	return m.best
}
