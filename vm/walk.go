package vm

import (
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// walk follows one thread from state pc at position i until it dies, and returns
// the position at which it did.
func (m *machine) walk(pc, i int) (end int) {
	for {
		s := m.code.State(pc)
		if at, n := s.Label(); n > 0 {
			after := i + n
			if after > len(m.path) {
				return len(m.path)
			}
			for {
				same := word.First(word.Padded(m.path, i) ^ word.Load(string(m.code), at))
				if i += same; i >= after {
					break
				}
				if same < word.Size {
					return i
				}
				at += word.Size
			}
			i = after
		}
		if s&program.Actions != 0 {
			if s&program.Accept != 0 {
				m.matched(m.code.Rank(pc, s, program.Accept))
			}
			if s&program.AcceptAtEnd != 0 && i == len(m.path) {
				m.matched(m.code.Rank(pc, s, program.AcceptAtEnd))
			}
			if s&program.HasLoop != 0 {
				m.enter(m.code.Loop(pc), i)
			}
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

func (m *machine) matched(r pattern.Rank) {
	m.best = max(m.best, r)
	if m.all != nil {
		*m.all = append(*m.all, r)
	}
}

// enter makes a loop live from position i, unless it is already. A loop is only
// ever reached from one other, whose threads start in order, so its first entry
// is its earliest.
func (m *machine) enter(loop program.Loop, i int) {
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
		m.fuel = noRoom
		return
	}
	m.live = m.live[:n+1]
	m.live[n] = thread{loop, i}
}
