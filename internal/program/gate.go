package program

import (
	"math/bits"
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/word"
)

// A Gate tells at which positions of a path a run may start. It may say yes
// wrongly, but never no.
//
// Runs are dealt into eight buckets, one for each bit of an entry. Byte c may be
// byte k of a run in the buckets g[k].Low[c&15] & g[k].High[c>>4]. Tables of
// sixteen entries are what a vector shuffle looks up for 32 positions at once
// (the idea of Hyperscan's Teddy).
type Gate [GateDepth]struct{ Low, High [16]byte }

const (
	GateDepth = 4 // the leading bytes of a run that a Gate knows
	GateSize  = GateDepth * 32
	GateAlign = 64 // a cache line; it also lets a Loop reach past the lines of any file
	MaxGateAt = (1<<(64-gateShift) - 1) * GateAlign
)

// Gate returns the Gate of l. Only the compiler may write to it.
func (c Code) Gate(l Loop) *Gate {
	at := l.gateAt()
	_, _ = c[at], c[at+GateSize-1]
	return (*Gate)(unsafe.Add(unsafe.Pointer(unsafe.StringData(string(c))), at))
}

// A Sieve is a second look at the positions that a Gate lets pass. Eight buckets
// cannot tell dozens of runs apart, so a large loop also has a set of hashes,
// which grows with it: of each run's first 8, 4, 2 or 1 bytes, whichever is the
// most that it has. Longer prefixes cost more than they save. bench's
// BenchmarkWildcardRules shows the gain.
//
// In Code it follows its Gate: a byte, the logarithm of its size, then the set.
// An entry has a bit for each of the four lengths.
type Sieve struct {
	set   string
	shift uint8 // takes a hash to an index of set
}

// Sieve returns the Sieve of a loop that has one.
func (c Code) Sieve(l Loop) Sieve {
	at := l.gateAt() + GateSize
	return Sieve{string(c[at+1:]), 64 - c[at]}
}

// SieveEntry returns the bit that a run of n bytes, which starts with the word w,
// sets in a Sieve of 1<<log entries, and where.
func SieveEntry(log int, w uint64, n int) (index uint64, bit byte) {
	class := bits.Len(uint(min(n, word.Size))) - 1
	return sieveHash(w<<(64-8<<class), uint8(64-log)), 1 << class
}

// Entry returns the entry for a prefix, which is given in the high bytes of a word.
func (s Sieve) Entry(prefix uint64) byte { return s.set[sieveHash(prefix, s.shift)] }

func sieveHash(prefix uint64, shift uint8) uint64 { return prefix * 0x9E3779B97F4A7C15 >> (shift & 63) }
