package vm

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// walk follows a thread from the state at pc and position i: down the forks, if
// there are any, and then along each label of the list that matches.
func (m *machine) walk(pc, i int) {
	for {
		from := i
		pc, i = descend(m.code, pc, m.path, i)
		if m.fuel -= i - from; pc == 0 {
			return
		}
		s := m.code.State(pc)
		if !s.IsFork() {
			break
		}
		label := m.code.Label(s)
		if !m.matches(i, label) {
			return
		}
		if i += len(label); s&program.HasActions != 0 {
			for action := range m.code.Actions(pc, m.all != nil) {
				m.act(action, i)
			}
		}
		if m.fuel--; i == len(m.path) {
			return
		}
		if pc, i = m.code.Branch(pc, s, m.path[i]), i+1; pc == 0 {
			return
		}
	}
	m.follow(pc, i, glance(m.code, pc, 0, m.path[i:], false))
}

// descend is walk for as long as there are forks with no actions and a label of under a
// word, as most are. It returns the state that it comes to, or 0, and the position.
func descend(code program.Code, pc int, path string, i int) (_, _ int) {
	for pc != 0 {
		s := code.State(pc)
		if !s.IsFork() || s&program.HasActions != 0 || i >= len(path) {
			break
		}
		if at, n := s.Label(); n > 0 {
			if n >= word.Size || i+n >= len(path) {
				break
			}
			if (word.Padded(path, i)^word.Load(string(code), at))<<(-8*n&63) != 0 {
				return 0, i
			}
			i += n
		}
		pc, i = code.Branch(pc, s, path[i]), i+1
	}
	return pc, i
}

// follow goes on from position i along the labels that s found in the list at pc.
func (m *machine) follow(pc, i int, s sight) {
	m.best = max(m.best, s.best)
	if s.isPartial() || m.all != nil {
		list := m.code.State(pc)
		for k := range list.Len() {
			if at, n := m.code.Listed(pc, list, k); m.matches(i, string(m.code[at:at+n])) {
				m.followLabel(at, n, i)
			}
		}
		m.fuel -= list.Len()
		return
	}
	for ; s.others != 0; s.others >>= 8 {
		at, n := m.code.Listed(pc, m.code.State(pc), int(byte(s.others))-1)
		m.followLabel(at, n, i)
	}
}

// followLabel goes on along a label whose n listed bytes match from position i.
func (m *machine) followLabel(at, n, i int) {
	if n == program.MaxListed {
		rest := m.code.Literal(at + n)
		if !m.matches(i+n, rest) {
			return
		}
		n += len(rest)
	}
	m.act(at+n, i+n)
}

// matches reports whether the path goes on with text from position i.
func (m *machine) matches(i int, text string) bool {
	m.fuel -= len(text) / bytesPerFuel
	return strings.HasPrefix(m.path[i:], text)
}

// act takes the action at pc, for a thread at position i.
func (m *machine) act(pc, i int) {
	switch m.fuel--; m.code[pc] {
	case program.Accept:
	case program.AcceptAtEnd:
		if i < len(m.path) {
			return
		}
		pc++
	case program.Star:
		next, ends := m.code.PastStars(pc)
		if m.fuel -= next - pc; ends {
			pc = next
			break
		}
		fallthrough
	default:
		m.enter(uint32(pc), i)
		return
	}
	rank := m.code.Rank(pc)
	if m.best = max(m.best, rank); m.all != nil {
		*m.all = append(*m.all, rank)
	}
}

// enter makes a loop live from position i, unless it has been. Loops are followed in
// the order of their entry, and the threads of one start in order, so the first entry
// is the earliest.
func (m *machine) enter(loop uint32, i int) {
	n := len(m.live)
	if m.entered != 0 { // the first walk passes no loop twice
		if m.fuel -= n / loopsPerFuel; m.fuel < 0 {
			return
		}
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
	m.live[n] = thread{loop: loop, from: i}
}
