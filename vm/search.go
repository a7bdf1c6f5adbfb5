package vm

// The search is the fast way to follow loops. It goes over the path a window at a time,
// and finds in each the few positions where a run of a live loop starts. Hostile input
// can make that quadratic, so it has fuel in proportion to the path.

import (
	"math"
	"math/bits"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A unit of fuel pays for a fork or an action, a few nanoseconds.
const (
	fuelPerMatch = 2048
	fuelPerByte  = 8
	fuelPerWalk  = 4
	fuelPerLoop  = 8 // in each window
	bytesPerFuel = 8 // of a label or a run
	loopsPerFuel = 8 // looked through for one that is live already

	// noRoom is the fuel of a machine that could not enter a loop. It ends the
	// search with no test of its own.
	noRoom = math.MinInt / 2
)

// glanceAtRuns is the search without a machine, for when only the Head's loop is live and starts is
// what its Gate passes in the first window. It gives up if a glance at a run leaves more to do,
// and takes no loop or path so large that it would need fuel.
func glanceAtRuns(code program.Code, pc int, path string, starts uint64) (best pattern.Rank, ok bool) {
	loop := code.Loop(pc)
	if loop.SieveLog != 0 || len(path) > 1+4*windowSize {
		return 0, false
	}
	for window := 1; ; starts = glance(code, 0, pc, path[window:], false).starts {
		for ; starts != 0; starts &= starts - 1 {
			if i := window + bits.TrailingZeros64(starts); !isInsideOctet(path, i) {
				s := glance(code, loop.Start(), 0, path[i:], false)
				if best = max(best, s.best); s.others != 0 {
					return 0, false
				}
			}
		}
		if window += windowSize; window >= len(path) {
			return best, true
		}
	}
}

// search follows the live loops over the path, and reports whether it finished. If
// the first is the Head's, starts is what its Gate passes in the first window.
func (m *machine) search(h *program.Head, starts uint64) bool {
	if m.lackedRoom() {
		return false
	}
	m.entered, m.fuel = len(m.live), max(m.fuel, 0)+fuelPerMatch
	for window := 1; window < len(m.path); window += windowSize {
		m.fuel += fuelPerByte * windowSize
		for i := 0; i < len(m.live); i++ {
			switch t := &m.live[i]; {
			case t.from >= window+windowSize:
				continue
			case m.code[t.loop] != program.SharedStar:
				m.findRun(t, window)
			case window == 1 && t.loop == h.Loop:
				m.findRuns(int(t.loop), window, starts)
			default:
				passed := glance(m.code, 0, int(t.loop), m.path[window:], false).starts
				m.findRuns(int(t.loop), window, passed&(^uint64(0)<<max(0, t.from-window)))
			}
			if m.fuel -= fuelPerLoop; m.fuel < 0 {
				return false
			}
		}
	}
	return true
}

func (m *machine) lackedRoom() bool { return m.fuel < noRoom/2 }

// isInsideOctet reports whether position i is one where a star may not end.
func isInsideOctet(path string, i int) bool { return path[i-1] == octet.Lead }

// findRun looks in a window for the one run of a Star. Only its first occurrence
// matters, or before a '$' its last.
func (m *machine) findRun(t *thread, window int) {
	start, _ := m.code.PastStars(int(t.loop))
	if t.action == 0 {
		n := len(m.code.Literal(start))
		if t.action = uint32(start + n); m.code[t.action] == program.AcceptAtEnd {
			t.from = max(t.from, len(m.path)-n)
		}
	}
	m.fuel -= (start - int(t.loop)) / bytesPerFuel

	// Eight positions at a time are tested at two bytes of the run.
	path, run := m.path, string(m.code[start:t.action])
	probe, end := len(run)*3/4, min(window+windowSize, len(path)-len(run)+1)
	first, second := word.Lows*uint64(run[0]), word.Lows*uint64(run[probe])
	for at := max(t.from, window); at < end; at += word.Size {
		for last := min(end, len(path)-probe) - word.Size; at < last; at += word.Size {
			if word.Zeros((word.Load(path, at)^first)|(word.Load(path, at+probe)^second)) != 0 {
				break
			}
		}
		some := word.Zeros((word.Padded(path, at) ^ first) | (word.Padded(path, at+probe) ^ second))
		for ; some != 0; some &= some - 1 {
			if i := at + word.First(some); i < end && m.matches(i, run) && !isInsideOctet(path, i) {
				t.from = math.MaxInt
				m.act(int(t.action), i+len(run))
				return
			}
			if m.fuel--; m.fuel < 0 {
				return
			}
		}
	}
}

// findRuns walks from each of starts, the positions in a window that the Gate of the loop at pc passes.
func (m *machine) findRuns(pc, window int, starts uint64) {
	loop := m.code.Loop(pc)
	if starts != 0 && loop.SieveLog != 0 {
		m.fuel -= bits.OnesCount64(starts)
		starts = sift(m.code.Sieve(pc, loop), m.path, window, starts)
	}
	for ; starts != 0 && m.fuel >= 0; starts &= starts - 1 {
		if i := window + bits.TrailingZeros64(starts); !isInsideOctet(m.path, i) {
			m.fuel -= fuelPerWalk
			m.walk(loop.Start(), i)
		}
	}
}

// sift returns those of starts, a set of positions in path counted from window,
// that pass s. Most fail, and no branch depends on which.
func sift(s program.Sieve, path string, window int, starts uint64) (passed uint64) {
	for ; starts != 0; starts &= starts - 1 {
		w := word.Padded(path, window+bits.TrailingZeros64(starts))
		lengths := s.Entry(w&0xFF)&1 | s.Entry(w&0xFFFF)&2 | s.Entry(w&0xFFFFFFFF)&4 | s.Entry(w)&8
		passed |= starts & -starts & uint64(-int64(lengths)>>63)
	}
	return passed
}
