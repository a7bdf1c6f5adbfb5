package compile

import (
	"math/bits"

	"github.com/robotsvm/robotsvm/internal/word"
)

// A Sieve is a second look at the positions that a Filter lets pass. Eight
// buckets cannot tell dozens of runs apart, so a large loop also has a set of
// hashes, which grows with it: of each run's first 8, 4, 2 or 1 bytes, whichever
// is the most that it has. BenchmarkWildcardRules shows the gain.
//
// In Code it follows its Filter: a byte, the logarithm of its size, then the set.
type Sieve struct {
	set   string
	shift uint8 // takes a hash to an index of set
}

const (
	minSieveRuns     = 16
	sieveBytesPerRun = 8 // at least; and less than twice that
)

// HasSieve reports whether l has a Sieve.
func (l Loop) HasSieve() bool { return l&hasSieve != 0 }

// Sieve returns the Sieve of a loop that has one.
func (c Code) Sieve(l Loop) Sieve {
	at := l.filterAt() + filterSize
	return Sieve{string(c[at+1:]), 64 - c[at]}
}

// Sift returns those of starts, a set of positions in path counted from block,
// at which a run may start. Most fail, and no branch depends on which.
func (s Sieve) Sift(path string, block int, starts uint64) (passed uint64) {
	for ; starts != 0; starts &= starts - 1 {
		i := bits.TrailingZeros64(starts)
		w := word.Padded(path, block+i)
		classes := s.set[s.index(w<<56)]&1 | s.set[s.index(w<<48)]&2 | s.set[s.index(w<<32)]&4 | s.set[s.index(w)]&8
		passed |= starts & -starts & -(uint64(classes+15) >> 4)
	}
	return passed
}

// index hashes a prefix, which is given in the high bytes of a word.
func (s Sieve) index(prefix uint64) uint64 { return prefix * 0x9E3779B97F4A7C15 >> (s.shift & 63) }

// writeSieve writes the Sieve for the n runs that start the keys in list.
func (b *builder) writeSieve(list keyID, n int) Loop {
	log := bits.Len(uint(n*sieveBytesPerRun - 1))
	b.code = append(b.code, byte(log))
	at := len(b.code)
	b.code = append(b.code, make([]byte, 1<<log)...)
	s := Sieve{shift: byte(64 - log)}
	for id := list; id != 0; id = b.keys[id].next {
		k := &b.keys[id]
		class := bits.Len(uint(min(k.stop-k.pos, word.Size))) - 1
		b.code[at+int(s.index(word.Load(b.view(), int(k.pos))<<(64-8<<class)))] |= 1 << class
	}
	return hasSieve
}
