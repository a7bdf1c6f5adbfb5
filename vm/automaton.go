package vm

import (
	"math/bits"
	"slices"

	"github.com/robotsvm/robotsvm/compile"
)

// waiting runs loops on a compile.Automaton.
//
// When a loop is entered at position i, each of its waits becomes due at i plus
// the length of its run: an occurrence that ends there or later starts late
// enough. From then on it is on its run's list, and the next occurrence of the
// run fires it, once. So a wait costs O(1), and a position costs a look at the
// armed bits of the runs that end there, 64 at a time.
type waiting struct {
	due   []uint32 // by position: the list of waits that become due
	byRun []uint32 // by run: the list of waits that are due
	next  []uint32 // by wait: the next in its list
	armed []uint64 // the set of runs whose list is not empty
}

// run finishes the match in m, whose first walk entered the given loops.
func (w *waiting) run(m *machine, a *compile.Automaton, entered []thread) {
	path := m.path
	w.due, w.byRun = zeroed(w.due, len(path)+1), zeroed(w.byRun, len(a.Chains))
	w.armed = zeroed(w.armed, len(a.Chains)/64+1)
	w.next = slices.Grow(w.next[:0], len(a.Waits))[:len(a.Waits)]
	for _, t := range entered {
		w.enter(a, a.FirstWait(t.loop), t.from)
	}

	var node uint32
	var prev byte
	for i := 1; i <= len(path); i++ {
		node, prev = a.Step(node, prev, path[i-1]), path[i-1]
		for id := w.due[i]; id != 0; {
			run, next := a.Waits[id].Run, w.next[id]
			w.next[id], w.byRun[run] = w.byRun[run], id
			w.armed[run/64] |= 1 << (run % 64)
			id = next
		}
		for run := a.Run(node); run != 0; run = a.Chains[run].Up {
			top := a.Chains[run].Top
			for k := top / 64; k <= run/64; k++ {
				found := w.armed[k]
				if k == top/64 {
					found &= ^uint64(0) << (top % 64)
				}
				if k == run/64 {
					found &= ^uint64(0) >> (63 - run%64)
				}
				for w.armed[k] &^= found; found != 0; found &= found - 1 {
					w.fire(m, a, k*64+uint32(bits.TrailingZeros64(found)), i)
				}
			}
		}
	}
}

// enter schedules the waits, from id on, of a loop entered at position i.
func (w *waiting) enter(a *compile.Automaton, id uint32, i int) {
	for ; ; id++ {
		wait := a.Waits[id]
		if due := i + int(a.Chains[wait.Run].Len); due < len(w.due) {
			w.next[id], w.due[due] = w.due[due], id
		}
		if wait.IsLast() {
			return
		}
	}
}

// fire takes the actions of the waits for a run that ends at position i.
func (w *waiting) fire(m *machine, a *compile.Automaton, run uint32, i int) {
	end := len(m.path)
	for id := w.byRun[run]; id != 0; {
		wait, next := a.Waits[id], w.next[id]
		if wait.Next != 0 {
			// A wait fires again only at the end, where no loop has anything left to match.
			w.enter(a, wait.Next, i)
		}
		if pc := wait.PC(); pc != 0 {
			s := m.code.State(pc)
			m.accept(pc, s, i)
			if s&compile.AcceptAtEnd != 0 && i < end {
				w.next[id], w.due[end] = w.due[end], id
			}
		}
		id = next
	}
	w.byRun[run] = 0
}

// zeroed returns n zeros, in the memory of s if it is large enough.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
