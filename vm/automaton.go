package vm

import (
	"math/bits"
	"slices"

	"github.com/robotsvm/robotsvm/internal/program"
)

// waiting follows loops with a program.Automaton.
//
// When a loop is entered at position i, each of its waits becomes due at i plus
// the length of its run: an occurrence that ends there or later starts late
// enough. From then on it is on its run's list, and the next occurrence of the
// run fires it, once. So a wait costs O(1), and a position costs a look at the
// armed bits of the runs that end there, 64 at a time.
type waiting struct {
	due    []uint32 // by position: the list of waits that become due
	bySlot []uint32 // by slot: the list of waits that are due
	next   []uint32 // by wait: the next in its list
	armed  []uint64 // the set of slots whose list is not empty

	stride uint32 // between the slots of one run
}

// slot numbers a run with its Stub, keeping the runs of a Chain consecutive.
func (w *waiting) slot(run uint32, stub program.Stub) uint32 { return uint32(stub)*w.stride + run }

// match finishes the match in m, which has made its first walk.
func (w *waiting) match(m *machine, a *program.Automaton) {
	path := m.path
	a.Matches.Add(1)
	w.stride = uint32(len(a.Chains))
	slots := len(a.Chains)
	if a.HasStubs {
		slots *= program.Stubs
	}
	w.due, w.bySlot, w.armed = zeroed(w.due, len(path)+1), zeroed(w.bySlot, slots), zeroed(w.armed, slots/64+1)
	w.next = slices.Grow(w.next[:0], len(a.Waits))[:len(a.Waits)]
	for _, t := range m.live {
		w.enter(a, a.FirstWait(int(t.loop)), t.from)
	}

	var node uint32
	var prev byte
	for i := 0; i < len(path); {
		c, width := path[i], 1
		if a.Folds && (c == '%' || c >= 0x80) {
			if c == '%' {
				w.reachStubs(m, a, i, a.LongestRun(node))
			}
			c, width = program.Fold(path[i:])
		}
		node, prev, i = a.Step(node, prev, c), c, i+width
		if run := a.LongestRun(node); run|w.due[i] != 0 {
			w.reach(m, a, i, run, 0)
		}
	}
}

// reachStubs goes on through the one or two Stubs that start at the '%' in position
// i, before which the given run is the longest that ends. If no escape follows, the
// caller may come by the same positions: no run that it finds there is armed.
func (w *waiting) reachStubs(m *machine, a *program.Automaton, i int, run uint32) {
	if !a.HasStubs {
		run = 0
	}
	w.reach(m, a, i+1, run, program.FinalStub("%"))
	if stub := program.FinalStub(m.path[i:min(i+2, len(m.path))]); stub.Len() == 2 {
		w.reach(m, a, i+2, run, stub)
		w.reach(m, a, i+2, a.LongestRun(a.Step(0, 0, m.path[i+1])), 0) // the digit alone
	}
}

// reach arms the waits that are due at position i, and fires those for a run that
// ends there: the given one or a suffix of it, followed by stub.
func (w *waiting) reach(m *machine, a *program.Automaton, i int, run uint32, stub program.Stub) {
	for id := w.due[i]; id != 0; {
		slot, next := w.slot(a.Waits[id].Run()), w.next[id]
		w.next[id], w.bySlot[slot] = w.bySlot[slot], id
		w.armed[slot/64] |= 1 << (slot % 64)
		id = next
	}
	w.due[i] = 0
	for ; run != 0; run = a.Chains[run].Up {
		top, last := w.slot(a.Chains[run].Top, stub), w.slot(run, stub)
		for k, mask := top/64, ^uint64(0)<<(top%64); k <= last/64; k, mask = k+1, ^uint64(0) {
			found := w.armed[k] & mask
			if found == 0 {
				continue
			}
			if k == last/64 {
				found &= ^uint64(0) >> (63 - last%64)
			}
			for w.armed[k] &^= found; found != 0; found &= found - 1 {
				w.fire(m, a, i, k*64+uint32(bits.TrailingZeros64(found)))
			}
		}
	}
}

// enter schedules the waits, from id on, of a loop entered at position i.
func (w *waiting) enter(a *program.Automaton, id uint32, i int) {
	for ; ; id++ {
		wait := a.Waits[id]
		if due := i + a.Len(wait); due < len(w.due) {
			w.next[id], w.due[due] = w.due[due], id
		}
		if wait.IsLast() {
			return
		}
	}
}

// fire takes the actions of the waits in a slot, whose run ends at position i.
func (w *waiting) fire(m *machine, a *program.Automaton, i int, slot uint32) {
	for id := w.bySlot[slot]; id != 0; {
		next := w.next[id]
		if to, accepts := a.Waits[id].Action(); accepts {
			w.accept(m, id, int(to), i)
		} else {
			w.enter(a, to, i)
		}
		id = next
	}
	w.bySlot[slot] = 0
}

// accept takes the action at pc, for a wait that fired at position i.
func (w *waiting) accept(m *machine, id uint32, pc, i int) {
	if end := len(m.path); m.code[pc] == program.AcceptAtEnd && i < end {
		w.next[id], w.due[end] = w.due[end], id // the run may also end the path
	} else {
		m.act(pc, i)
	}
}

// zeroed returns n zeros, in the memory of s if it is large enough.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
