package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A builder is the scratch memory of buildAutomaton.
type builder struct {
	*Automaton
	code Code

	inner  []entry // loops still to be added, each with the wait that enters it
	visits []visit
	edges  []edge

	pending    []pending
	runSymbols int      // of all waits, roughly: it sizes the trie
	runCount   int      // of distinct runs
	runs       []suffix // in order of length, from index 1
}

// A visit is a state that starts depth bytes into a run.
type visit struct {
	pc, depth int
}

// buildAutomaton takes time and memory linear in l.
func buildAutomaton(l *Layout) *Automaton {
	a := &Automaton{Folds: l.Dialect == syntax.Google}
	b := builder{Automaton: a, code: l.Code}
	b.listWaits(&l.Head, l.Runs.Count())
	b.buildTrie()
	b.linkSuffixes()
	b.chainRuns()
	a.Waits, a.entries = trim(a.Waits), trim(a.entries)
	a.nodes, a.symbols, a.offsets = trim(a.nodes), trim(a.symbols), trim(a.offsets)
	return a
}

// trim returns s without much spare capacity.
func trim[T any](s []T) []T {
	if cap(s)-len(s) > len(s)/32 {
		return slices.Clone(s)
	}
	return s
}

// listWaits fills in entries, and Waits but for their runs.
func (b *builder) listWaits(h *Head, most int) {
	b.Waits, b.pending = make([]Wait, 1, most+1), make([]pending, 0, most)
	if h.Loop != 0 {
		b.entries = append(b.entries, entry{loop: h.Loop})
	}
	if h.Start != 0 {
		b.eachAction(int(h.Start), func(pc, _, _ int) {
			if pc, isLoop := b.code.Resolve(pc); isLoop {
				b.entries = append(b.entries, entry{loop: uint32(pc)})
			}
		})
	}
	slices.SortFunc(b.entries, func(x, y entry) int { return cmp.Compare(x.loop, y.loop) })
	for i := range b.entries {
		b.entries[i].wait = b.addLoop(int(b.entries[i].loop))
		// Depth first, so that the waits of one rule, which fire in turn, lie together.
		for len(b.inner) > 0 {
			loop := b.inner[len(b.inner)-1]
			b.inner = b.inner[:len(b.inner)-1]
			next := b.addLoop(int(loop.loop))
			b.Waits[loop.wait].action = next
		}
	}
}

// addLoop adds the waits of the loop at pc, and returns the first.
func (b *builder) addLoop(pc int) uint32 {
	first := len(b.Waits)
	if b.code[pc] == SharedStar {
		b.eachAction(b.code.Loop(pc).Start(), b.addAction)
	} else {
		start, _ := b.code.PastStars(pc)
		end := start + len(b.code.Literal(start))
		b.addAction(end, start, end)
	}
	b.Waits[len(b.Waits)-1].run |= lastWait
	return uint32(first)
}

// addAction adds a wait for the action at pc, which follows the run code[start:end].
func (b *builder) addAction(pc, start, end int) {
	pc, isLoop := b.code.Resolve(pc)
	if isLoop {
		b.inner = append(b.inner, entry{uint32(pc), uint32(len(b.Waits))})
	}
	b.addWait(start, end, uint32(pc)|accepting) // a loop's is replaced when its waits are known
}

// addWait adds a wait for the run code[pos:end].
func (b *builder) addWait(pos, end int, action uint32) {
	var stub Stub
	if b.Folds {
		stub = FinalStub(string(b.code[pos:end]))
		end, b.HasStubs = end-stub.Len(), b.HasStubs || stub != 0
		b.runSymbols -= min((escapeLen-1)*strings.Count(string(b.code[pos:end]), "%"), end-pos)
	}
	b.runSymbols += end - pos
	b.pending = append(b.pending, pending{wait: uint32(len(b.Waits)), pos: uint32(pos), end: uint32(end)})
	b.Waits = append(b.Waits, Wait{uint32(stub) << stubShift, action})
}

// eachAction calls f for each action that is reached from the state at pc without
// passing a loop, with where the text that leads to it stands in the code.
func (b *builder) eachAction(pc int, f func(pc, start, end int)) {
	for b.visits = append(b.visits, visit{pc, 0}); len(b.visits) > 0; {
		v := b.visits[len(b.visits)-1]
		b.visits = b.visits[:len(b.visits)-1]
		s := b.code.State(v.pc)
		at, n := s.Label() // of a fork
		// A label is a piece of one pattern, so the start of its run stands before it.
		b.edges = b.code.appendEdges(b.edges[:0], v.pc)
		for _, e := range b.edges {
			switch {
			case e.toState:
				b.visits = append(b.visits, visit{e.to, v.depth + n + 1})
			case s.IsFork():
				f(e.to, at-v.depth, at+n)
			default:
				f(e.to, e.to-len(e.text)-v.depth, e.to)
			}
		}
	}
}
