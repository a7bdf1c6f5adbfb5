package vm

import (
	"slices"
	"sync"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
)

// A machine is the state of a match.
type machine struct {
	code program.Code
	path string // in normal form
	best pattern.Rank
	all  *[]pattern.Rank // see execute

	live    []thread // in order of entry; it never grows past its capacity
	entered int      // loops of live that the first walk entered; 0 during that walk
	fuel    int      // negative once the search must give up
}

// A thread is a live loop.
type thread struct {
	loop   uint32 // its Star or SharedStar
	action uint32 // that follows the run of a Star, once it is known
	from   int    // the first position at which a run may start
}

// The room for live loops on the stack comes in two sizes, because it must be cleared.
const (
	fewLoops  = 16
	manyLoops = 256
)

// start finishes the first walk, of which s is the first step, with the room that m.live has.
func (m *machine) start(h *program.Head, s sight) {
	m.best, m.entered, m.fuel = h.Best, 0, 0
	if h.Loop != 0 {
		m.live = m.live[:1]
		m.live[0] = thread{loop: h.Loop, from: 1}
	}
	if s.others == atFork {
		m.walk(int(h.Start), 1)
	} else if h.Start != 0 {
		m.follow(int(h.Start), 1, s)
	}
}

// scratch is the memory of a hard match. It serves any program.
type scratch struct {
	live    []thread
	waiting waiting
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// byAutomaton finds all runs at once, and always finishes.
func byAutomaton(p *program.Layout, path string, first sight, all *[]pattern.Rank) pattern.Rank {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.live = slices.Grow(s.live[:0], p.Runs.Count())
	m := machine{code: p.Code, path: path, all: all, live: s.live}
	if m.start(&p.Head, first); len(m.live) > 0 {
		s.waiting.match(&m, p.Automaton())
	}
	return m.best
}
