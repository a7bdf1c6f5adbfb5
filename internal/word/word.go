// Package word handles eight bytes of text at a time, in a uint64 whose low
// byte is the first.
package word

import (
	"encoding/binary"
	"math/bits"
)

// Size is the number of bytes in a word.
const Size = 8

const (
	lows  = 0x0101010101010101
	highs = 0x8080808080808080
)

// Load returns the word at s[i:], which must hold Size bytes.
func Load(s string, i int) uint64 {
	return binary.LittleEndian.Uint64([]byte(s[i : i+Size])) // compiles to one load
}

// Find returns a word whose first non-zero byte stands where w first holds c,
// or 0 if it does not. Later bytes of the result mean nothing.
func Find(w uint64, c byte) uint64 {
	w ^= lows * uint64(c)
	return (w - lows) &^ w & highs
}

// First returns the index of the first non-zero byte of w, or Size.
func First(w uint64) int {
	return bits.TrailingZeros64(w) >> 3
}

// IndexAny returns the index of the first a, b or c in s, or len(s).
func IndexAny(s string, a, b, c byte) int {
	if len(s) < Size {
		for i := range len(s) {
			if s[i] == a || s[i] == b || s[i] == c {
				return i
			}
		}
		return len(s)
	}
	last := len(s) - Size
	for i := 0; ; i += Size {
		i = min(i, last) // the last word overlaps the one before
		w := Load(s, i)
		if found := Find(w, a) | Find(w, b) | Find(w, c); found != 0 {
			return i + First(found)
		}
		if i == last {
			return len(s)
		}
	}
}
