package vm

import (
	"slices"
	"sync"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
)

// A job says how a strategy is to go about a path.
type job struct {
	all       *[]pattern.Rank // see execute
	asWritten bool            // the path may not be in normal form, and may have its fragment
	settled   bool            // the program's Head settles it
}

// A stop is why a search ended. Those that take less to overcome come first.
type stop uint8

const (
	notStarted stop = iota
	atEscape        // a path as written has a '%' or a '#' where the rules reach
	outOfRoom       // for live loops
	outOfFuel
	finished
)

// A machine is the state of one attempt at a match.
type machine struct {
	job
	code     program.Code
	path     string
	best     pattern.Rank
	portable bool

	live    []thread // in order of entry; it never grows past its capacity
	entered int      // loops of live that the first walk entered; 0 during that walk
	fuel    int      // negative once the search must give up
}

// A thread is a live loop.
type thread struct {
	loop program.Loop
	from int // the position at which it was entered
}

// The room for live loops on the stack comes in two sizes, because it must be
// cleared, and because to outgrow it wastes the work so far.
const (
	fewLoops  = 8
	manyLoops = 64
	longPath  = 4 * windowSize
)

// searchOnStack is the search with room for the loops of nearly every real match.
func searchOnStack(p *program.Layout, path string, j job) (pattern.Rank, stop) {
	if p.Start == 0 {
		return p.Head.Best, finished
	}
	var m machine // not a literal, which the compiler builds elsewhere and copies
	m.code, m.path, m.job, m.portable = p.Code, path, j, p.Route.Portable
	switch {
	case p.Runs == nil:
	case len(path) > longPath:
		m.live = make([]thread, 0, manyLoops)
	default:
		m.live = make([]thread, 0, fewLoops)
	}
	if j.settled {
		m.best = p.Head.Best
		for i, loop := range &p.Head.Loops {
			if loop != 0 {
				m.live = m.live[:len(m.live)+1]
				m.live[len(m.live)-1] = thread{loop, i}
			}
		}
	} else if i := m.walk(int(p.Start), 0); j.asWritten && i < len(path) && isEscapeOrEnd(path[i]) {
		return 0, atEscape // no label holds either byte, so the first of them ends the walk
	}
	if len(m.live) == 0 {
		return m.best, finished
	}
	stop := m.search()
	return m.best, stop
}

func isEscapeOrEnd(c byte) bool { return c == '%' || c == '#' }

// scratch is the memory of a match that outgrew the stack. It serves any program.
type scratch struct {
	live    []thread
	waiting waiting
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// start returns a machine that has made the first walk, which enters at most one
// loop at each position. It has room for more loops than its fuel pays for.
func (s *scratch) start(p *program.Layout, path string, j job) machine {
	s.live = slices.Grow(s.live[:0], min(p.Runs.Count(), len(path)+fuelPerMatch))
	m := machine{code: p.Code, path: path, live: s.live, job: j, portable: p.Route.Portable}
	m.walk(int(p.Start), 0)
	return m
}

// searchInPool is the search with room for any number of loops.
func searchInPool(p *program.Layout, path string, j job) (pattern.Rank, stop) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	m, stop := s.start(p, path, j), finished
	if len(m.live) > 0 {
		stop = m.search()
	}
	return m.best, stop
}

// byAutomaton finds all runs at once, and always finishes.
func byAutomaton(p *program.Layout, path string, j job) pattern.Rank {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	m := s.start(p, path, j)
	if len(m.live) > 0 {
		s.waiting.match(&m, p.Automaton())
	}
	return m.best
}
