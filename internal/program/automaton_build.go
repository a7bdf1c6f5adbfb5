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

	inner    []entry // loops still to be added, each with the wait that enters it
	visits   []visit
	branches []Branch

	pending    []pending
	runSymbols int      // of all waits, roughly: it sizes the trie
	runCount   int      // of distinct runs
	runs       []suffix // in order of length, from index 1
}

// A visit is a state whose label starts depth bytes into a run.
type visit struct {
	pc, depth int
}

// buildAutomaton takes time and memory linear in l.
func buildAutomaton(l *Layout) *Automaton {
	a := &Automaton{Folds: l.Dialect == syntax.Google}
	b := builder{Automaton: a, code: l.Code}
	b.listWaits(int(l.Start), l.Runs.Count())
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
func (b *builder) listWaits(start, most int) {
	b.Waits, b.pending = make([]Wait, 1, most+1), make([]pending, 0, most)
	b.eachState(start, func(pc int, s State, _ int) {
		if s&HasLoop != 0 {
			b.entries = append(b.entries, entry{body: uint32(b.code.Loop(pc).Body())})
		}
	})
	slices.SortFunc(b.entries, func(x, y entry) int { return cmp.Compare(x.body, y.body) })
	for i := range b.entries {
		b.entries[i].wait = b.addLoop(int(b.entries[i].body))
		// Depth first, so that the waits of one rule, which fire in turn, lie together.
		for len(b.inner) > 0 {
			loop := b.inner[len(b.inner)-1]
			b.inner = b.inner[:len(b.inner)-1]
			next := b.addLoop(int(loop.body))
			b.Waits[loop.wait].action = next
		}
	}
}

// addLoop adds the waits of the loop with the given body, and returns the first.
func (b *builder) addLoop(body int) uint32 {
	first := len(b.Waits)
	b.eachState(body, func(pc int, s State, depth int) {
		// A label is a piece of one pattern, so the start of its run stands before it.
		at, n := s.Label()
		if s&(Accept|AcceptAtEnd) != 0 {
			b.addWait(at-depth, at+n, uint32(pc)|accepting)
		}
		if s&HasLoop != 0 {
			b.inner = append(b.inner, entry{uint32(b.code.Loop(pc).Body()), uint32(len(b.Waits))})
			b.addWait(at-depth, at+n, 0)
		}
	})
	b.Waits[len(b.Waits)-1].run |= lastWait
	return uint32(first)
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

// eachState calls f for each state that is reached from pc without passing a
// loop, with the number of bytes that lead to its label.
func (b *builder) eachState(pc int, f func(pc int, s State, depth int)) {
	for v := (visit{pc, 0}); ; {
		s := b.code.State(v.pc)
		f(v.pc, s, v.depth)
		if _, n := s.Label(); s.fanout() > 0 {
			b.branches = b.code.AppendBranches(b.branches[:0], v.pc)
			for _, br := range b.branches {
				b.visits = append(b.visits, visit{br.PC, v.depth + n + 1})
			}
		}
		if len(b.visits) == 0 {
			return
		}
		v, b.visits = b.visits[len(b.visits)-1], b.visits[:len(b.visits)-1]
	}
}
