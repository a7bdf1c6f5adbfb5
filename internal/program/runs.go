package program

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Runs holds the Automaton of a program that has loops. Nearly no real file ever
// needs one, and it costs several times the program's time and memory, so it is
// built when first asked for, and kept. That and its count of matches are the only
// changes that a program sees, and copies of the program share them.
type Runs struct {
	count uint32 // an upper bound

	once  sync.Once
	built atomic.Pointer[Automaton]
}

// maxLateWork bounds the pause of the one match that builds an Automaton, to some 2 ms.
const maxLateWork = 48 << 10

// RunBounds are upper bounds on the runs of a program.
type RunBounds struct{ count, bytes int }

// Add counts the runs of a pattern.
func (r *RunBounds) Add(count, bytes int) { r.count, r.bytes = r.count+count, r.bytes+bytes }

// Double counts each run again.
func (r *RunBounds) Double() { r.Add(r.count, r.bytes) }

// Count returns the bound on their number.
func (r RunBounds) Count() int { return r.count }

// SetReach completes a Layout, given a length that no pattern passes, nor /robots.txt, and the number of its rules.
func (l *Layout) SetReach(runs RunBounds, longest, rules int) {
	if runs.count == 0 {
		// Past these, it takes an octet to see that the path goes on, and one may be cut.
		l.Reach = uint32(escapeLen * (longest + 2))
		return
	}
	l.Runs = &Runs{count: uint32(runs.count)}
	// Building makes a node for each byte and a wait for each run, and looks at every label.
	if runs.bytes+4*runs.count+rules/2 > maxLateWork {
		l.Automaton()
	}
}

// Automaton returns the Automaton of a Layout that has loops.
func (l *Layout) Automaton() *Automaton {
	l.Runs.once.Do(func() { l.Runs.built.Store(buildAutomaton(l)) })
	return l.Runs.built.Load()
}

// Count returns an upper bound on the number of runs, and so of loops.
func (r *Runs) Count() int {
	if r == nil {
		return 0
	}
	return int(r.count)
}

// Work bounds the waits that all matches so far have entered. That is the part of their time
// which does not go by the length of the path, and it is the same on any machine.
func (r *Runs) Work() int64 {
	if r == nil || r.built.Load() == nil {
		return 0
	}
	a := r.built.Load()
	return a.Matches.Load() * int64(len(a.Waits))
}

func (r *Runs) size() int {
	if r == nil {
		return 0
	}
	if a := r.built.Load(); a != nil {
		return int(unsafe.Sizeof(*r)) + a.size()
	}
	return int(unsafe.Sizeof(*r))
}
