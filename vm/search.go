package vm

// The search is the fast way to follow loops: a Gate finds the few positions where
// a run may start, and a thread walks from each. Hostile input can make that
// quadratic, so it has fuel in proportion to the path.

import (
	"math/bits"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A unit of fuel pays for one byte of a walk, a few nanoseconds at worst.
const (
	fuelPerMatch = 1024
	fuelPerByte  = 8
	fuelPerWalk  = 2
	fuelPerGate  = 4
	loopsPerFuel = 8 // looked through for one that is live already

	// noRoom is the fuel of a machine that could not enter a loop. It ends the
	// search with no test of its own.
	noRoom = -1 << 30
)

// windowSize is the number of positions that a Gate looks at in one go.
const windowSize = 64

// search follows the live loops, of which there is at least one, over the path.
func (m *machine) search() stop {
	path := m.path
	m.entered = len(m.live)
	m.fuel += fuelPerMatch
	for window := m.live[0].from; window < len(path); window += windowSize {
		m.fuel += fuelPerByte * windowSize
		inPath := ^uint64(0) >> max(0, window+windowSize-len(path))
		for i := 0; i < len(m.live); i++ {
			t := m.live[i]
			var starts, escapes uint64
			if gate, text := m.code.Gate(t.loop), path[window:]; canVector(text) && !m.portable {
				starts, escapes = passGateVector(gate, t.loop.Buckets(), text)
			} else {
				starts, escapes = passGate(gate, t.loop.Buckets(), text)
			}
			if m.asWritten && escapes&inPath != 0 {
				return atEscape
			}
			if m.fuel -= fuelPerGate; m.fuel < 0 {
				return m.outcome()
			}
			starts &= inPath & (^uint64(0) << max(0, t.from-window))
			if starts != 0 && t.loop&program.HasSieve != 0 {
				m.fuel -= bits.OnesCount64(starts)
				starts = sift(m.code.Sieve(t.loop), path, window, starts)
			}
			for ; starts != 0; starts &= starts - 1 {
				start := window + bits.TrailingZeros64(starts)
				if start > 0 && path[start-1] == octet.Lead {
					continue // a star never ends inside an octet
				}
				end := m.walk(t.loop.Body(), start)
				if m.fuel -= fuelPerWalk + end - start; m.fuel < 0 {
					return m.outcome()
				}
			}
		}
	}
	return m.outcome()
}

// outcome returns why a search that met no escape has ended.
func (m *machine) outcome() stop {
	switch {
	case m.fuel >= 0:
		return finished
	case m.fuel < noRoom/2:
		return outOfRoom
	}
	return outOfFuel
}

// passGate looks at the first windowSize positions of text. Bit i of starts
// says that a run in one of the buckets of g may start at text[i], and bit i of
// escapes that text[i] is '%' or '#'. It reads zeros past the end of text.
//
// Its twin in assembly reads whatever is there. That changes only the bits past
// the end, and those of runs that would cross it, and neither can lead to a match.
func passGate(g *program.Gate, buckets byte, text string) (starts, escapes uint64) {
	var window [windowSize + program.GateDepth - 1]byte
	copy(window[:], text)
	for i := range min(len(text), windowSize) {
		if isEscapeOrEnd(window[i]) {
			escapes |= 1 << i
		}
		alive := buckets
		for k := 0; k < len(g) && alive != 0; k++ {
			c := window[i+k]
			alive &= g[k].Low[c&15] & g[k].High[c>>4]
		}
		if alive != 0 {
			starts |= 1 << i
		}
	}
	return starts, escapes
}

// sift returns those of starts, a set of positions in path counted from window,
// that pass s. Most fail, and no branch depends on which.
func sift(s program.Sieve, path string, window int, starts uint64) (passed uint64) {
	for ; starts != 0; starts &= starts - 1 {
		i := bits.TrailingZeros64(starts)
		w := word.Padded(path, window+i)
		lengths := s.Entry(w<<56)&1 | s.Entry(w<<48)&2 | s.Entry(w<<32)&4 | s.Entry(w)&8
		passed |= uint64(lengths+15) >> 4 << i
	}
	return passed
}
