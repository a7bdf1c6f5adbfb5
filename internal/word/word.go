// Package word reads text many bytes at a time: as words, each a uint64 whose low
// byte is the first, and by searching for a Set of bytes.
package word

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Size is the number of bytes in a word.
const Size = 8

// Lows and Highs are the lowest and the highest bit of each byte.
const (
	Lows  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// Load returns the word at s[i:], which must hold Size bytes.
func Load(s string, i int) uint64 {
	_, _ = s[i], s[i+Size-1] // cheaper than slicing, which also guards against an empty result
	return binary.LittleEndian.Uint64((*[Size]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// Load32 is Load for half a word.
func Load32(s string, i int) uint32 {
	_, _ = s[i], s[i+3]
	return binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// Padded returns the word at s[i:], with zeros past the end of s.
func Padded(s string, i int) (w uint64) {
	if last := len(s) - Size; last >= 0 {
		at := min(i, last)
		return Load(s, at) >> (uint(i-at) * 8)
	}
	for k := len(s) - 1; k >= i; k-- {
		w = w<<8 | uint64(s[k])
	}
	return w
}

// Zeros sets the high bit of each byte of w that is zero, and perhaps of some after the first.
func Zeros(w uint64) uint64 { return (w - Lows) &^ w & Highs }

// Index returns the index of the first c in w, or Size.
func Index(w uint64, c byte) int { return First(Zeros(w ^ Lows*uint64(c))) }

// First returns the index of the first non-zero byte of w, or Size.
func First(w uint64) int {
	return bits.TrailingZeros64(w) >> 3
}

// IsPrintable reports whether all of s is ASCII from ' ' to '~'.
func IsPrintable(s string) bool {
	var outside uint64 // a carry into a byte comes only from one that is outside itself
	for len(s) >= Size {
		w := Load(s, 0)
		outside |= (w - Lows*' ') | (w + Lows) | w
		s = s[Size:]
	}
	spaces := uint64(Lows*' ') << (len(s) * 8)
	w := Padded(s, 0) | spaces
	return (outside|(w-Lows*' ')|(w+Lows)|w)&Highs == 0
}

// String returns b as a string, without a copy. It is valid until b is changed.
func String(b []byte) string { return *(*string)(unsafe.Pointer(&b)) }
