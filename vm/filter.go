package vm

import (
	"math/bits"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/normalize"
)

// A unit of fuel pays for one byte of a walk, a few nanoseconds at worst.
const (
	fuelPerMatch = 1024
	fuelPerByte  = 8
	fuelPerWalk  = 2
	fuelPerScan  = 4
	loopsPerFuel = 8 // searched for one that is live already

	outOfFuel = -1 << 30

	// maxFilterLoops is more live loops than the fuel of a short path pays for.
	maxFilterLoops = 256
)

// blockSize is the number of positions that one scan covers.
const blockSize = 64

// filter runs the live loops over the path, a block at a time, and reports
// whether it finished. It gives up when the fuel runs out, and if raw is set, at
// a '%' or a '#'.
func (m *machine) filter(fuel int, raw bool) bool {
	path := m.path
	m.entered = len(m.live)
	m.fuel += fuel
	for block := m.live[0].from; block < len(path); block += blockSize {
		m.fuel += fuelPerByte * blockSize
		inPath := ^uint64(0) >> max(0, block+blockSize-len(path))
		for i := 0; i < len(m.live); i++ {
			t := m.live[i]
			starts, escapes := scan(m.code.Filter(t.loop), t.loop.Buckets(), path[block:])
			if m.fuel -= fuelPerScan; m.fuel < 0 || raw && escapes&inPath != 0 {
				return false
			}
			starts &= inPath & (^uint64(0) << max(0, t.from-block))
			if starts != 0 && t.loop.HasSieve() {
				m.fuel -= bits.OnesCount64(starts)
				starts = m.code.Sieve(t.loop).Sift(path, block, starts)
			}
			for ; starts != 0; starts &= starts - 1 {
				start := block + bits.TrailingZeros64(starts)
				if start > 0 && path[start-1] == normalize.Lead {
					continue // a star never ends inside an octet
				}
				stop := m.walk(t.loop.Body(), start)
				if m.fuel -= fuelPerWalk + stop - start; m.fuel < 0 {
					return false
				}
			}
		}
	}
	return m.fuel >= 0
}

// scanPortable looks at the first blockSize positions of text. Bit i of starts
// says that a run in one of the buckets of f may start at text[i], and bit i of
// escapes that text[i] is '%' or '#'. It reads zeros past the end of text.
//
// Its twin in assembly reads whatever is there. That changes only the bits past
// the end, and those of runs that would cross it, and neither can lead to a match.
func scanPortable(f *compile.Filter, buckets byte, text string) (starts, escapes uint64) {
	var block [blockSize + compile.FilterDepth - 1]byte
	copy(block[:], text)
	for i := range min(len(text), blockSize) {
		if c := block[i]; c == '%' || c == '#' {
			escapes |= 1 << i
		}
		alive := buckets
		for k := 0; k < len(f) && alive != 0; k++ {
			c := block[i+k]
			alive &= f[k].Low[c&15] & f[k].High[c>>4]
		}
		if alive != 0 {
			starts |= 1 << i
		}
	}
	return starts, escapes
}
