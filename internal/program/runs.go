package program

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Runs holds the Automaton of a program that has loops. Nearly no real file ever
// needs one, and it costs several times the program's time and memory, so it is
// built when first asked for, and kept. That is the only change that a program
// sees, and copies of the program share it.
type Runs struct {
	count uint32 // an upper bound

	once  sync.Once
	built atomic.Pointer[Automaton]
}

// maxLateWork bounds the pause of the one match that builds an Automaton, to some 2 ms.
const maxLateWork = 48 << 10

// SetRuns completes a Layout that has loops. It takes upper bounds on the number
// and the bytes of the runs, and the number of patterns.
func (l *Layout) SetRuns(count, bytes, patterns int) {
	l.Runs = &Runs{count: uint32(count)}
	// Building makes a node for each byte and a wait for each run, and visits all states.
	if bytes+4*count+2*patterns > maxLateWork {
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

func (r *Runs) size() int {
	if r == nil {
		return 0
	}
	if a := r.built.Load(); a != nil {
		return int(unsafe.Sizeof(*r)) + a.size()
	}
	return int(unsafe.Sizeof(*r))
}
