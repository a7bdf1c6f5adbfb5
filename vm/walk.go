package vm

import (
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A machine is the state of one match.
type machine struct {
	code compile.Code
	path string
	best compile.Rank
	all  *[]compile.Rank

	live    []thread // in order of entry; it never grows past its capacity
	entered int      // loops of live that the first walk entered; 0 during that walk
	fuel    int      // negative once the filter must give up
}

// A thread is a live loop.
type thread struct {
	loop compile.Loop
	from int // the position at which it was entered
}

// walk follows one thread from state pc at position i until it dies, and returns
// the position at which it did.
func (m *machine) walk(pc, i int) (stop int) {
	for {
		s := m.code.State(pc)
		if at, n := s.Label(); n > 0 {
			end := i + n
			if end > len(m.path) {
				return len(m.path)
			}
			for {
				same := word.First(word.Padded(m.path, i) ^ word.Load(string(m.code), at))
				if i += same; i >= end {
					break
				}
				if same < word.Size {
					return i
				}
				at += word.Size
			}
			i = end
		}
		if s&(compile.Accept|compile.AcceptAtEnd) != 0 {
			m.accept(pc, s, i)
		}
		if s&compile.HasLoop != 0 {
			m.enter(m.code.Loop(pc), i)
		}
		if i >= len(m.path) {
			return i
		}
		var link int
		if s.IsWide() {
			link = m.code.Wide(pc, s, m.path[i])
		} else {
			link = m.code.Narrow(pc, s, m.path[i])
		}
		if link == 0 {
			return i
		}
		pc, i = m.code.Target(link), i+1
	}
}

// accept takes the rules of state s at pc, whose label ended at position i.
func (m *machine) accept(pc int, s compile.State, i int) {
	if s&compile.Accept != 0 {
		m.matched(m.code.Rank(pc, s, compile.Accept))
	}
	if s&compile.AcceptAtEnd != 0 && i == len(m.path) {
		m.matched(m.code.Rank(pc, s, compile.AcceptAtEnd))
	}
}

func (m *machine) matched(r compile.Rank) {
	m.best = max(m.best, r)
	if m.all != nil {
		*m.all = append(*m.all, r)
	}
}

// enter makes a loop live from position i, unless it is already. A loop is only
// ever reached from one other, whose threads start in order, so its first entry
// is its earliest.
func (m *machine) enter(loop compile.Loop, i int) {
	n := len(m.live)
	if m.entered != 0 { // the first walk passes no loop twice
		m.fuel -= n / loopsPerFuel
		for _, t := range m.live[m.entered:] {
			if t.loop == loop {
				return
			}
		}
	}
	if n == cap(m.live) {
		m.fuel = outOfFuel
		return
	}
	m.live = m.live[:n+1]
	m.live[n] = thread{loop, i}
}
