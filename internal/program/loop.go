package program

import (
	"math/bits"
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/word"
)

// A Loop is a '*' that many patterns share. A thread may start from its Body at the
// position where the loop was entered, and at any later one. It stands in Code as it
// is here, and only the compiler may write to it.
type Loop struct {
	Action   byte // SharedStar
	SieveLog byte // the logarithm of the size of the Sieve that follows, or 0 for none
	Body     [LinkSize]byte
	Gate     Gate
}

const (
	LoopSize = int(unsafe.Sizeof(Loop{})) // less its Sieve
	GateSize = int(unsafe.Sizeof(Gate{}))
	BodyAt   = int(unsafe.Offsetof(Loop{}.Body))
)

// Loop returns the Loop at pc.
func (c Code) Loop(pc int) *Loop {
	_, _ = c[pc], c[pc+LoopSize-1]
	return (*Loop)(unsafe.Add(unsafe.Pointer(unsafe.StringData(string(c))), pc))
}

// Start returns the state that is the loop's Body.
func (l *Loop) Start() int { return int(le.Uint32(l.Body[:])) }

// A Gate tells at which positions of a path a run may start. It may say yes
// wrongly, but never no.
//
// Runs are dealt into eight buckets, one for each bit of an entry. Byte c is not byte k
// of any run in the buckets Low[c&15][k] | High[c>>4][k]. Tables of sixteen entries are
// what a vector shuffle looks up for many positions at once (the idea of Hyperscan's
// Teddy); with the entries for all k side by side, they also serve shift-or.
type Gate struct{ Low, High [16][GateDepth]byte }

// GateDepth is the number of leading bytes of a run that a Gate knows.
const GateDepth = 4

// A Sieve is a second look at the positions that a Gate lets pass. Eight buckets
// cannot tell dozens of runs apart, so a large loop also has a set of hashes,
// which grows with it: of each run's first 8, 4, 2 or 1 bytes, whichever is the
// most that it has. An entry has a bit for each of the four lengths. bench's
// BenchmarkWildcardRules shows the gain.
type Sieve struct {
	set   unsafe.Pointer
	shift uint8 // takes a hash to an index of set
}

// Sieve returns the Sieve of the loop l at pc, which must have one.
func (c Code) Sieve(pc int, l *Loop) Sieve {
	set := c[pc+LoopSize:][:1<<l.SieveLog]
	return Sieve{unsafe.Pointer(unsafe.StringData(string(set))), 64 - l.SieveLog}
}

// SieveEntry returns the bit that a run of n bytes, which starts with the word w,
// sets in a Sieve of 1<<log entries, and where.
func SieveEntry(log int, w uint64, n int) (index uint64, bit byte) {
	class := bits.Len(uint(min(n, word.Size))) - 1
	return sieveHash(w&(1<<(8<<class)-1), uint8(64-log)), 1 << class
}

// Entry returns the entry for a prefix.
func (s Sieve) Entry(prefix uint64) byte {
	return *(*byte)(unsafe.Add(s.set, sieveHash(prefix, s.shift)))
}

func sieveHash(prefix uint64, shift uint8) uint64 { return prefix * 0x9E3779B97F4A7C15 >> (shift & 63) }
