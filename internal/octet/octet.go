// Package octet defines the normal form in which paths and patterns are compared.
//
// In the normal form every octet is the byte itself, so that nearly every path
// is in it already, with these exceptions, which take two bytes, Lead and the
// character with its high bit set:
//
//   - an escaped reserved character, since %2F is not /;
//   - '#', since it is Lead;
//   - a literal '*', which leaves the byte '*' to mean the wildcard.
//
// A position is inside an octet exactly when Lead stands before it. The google
// dialect decodes nothing, and Lead never occurs in its text.
package octet

import (
	"strings"
)

const (
	// Lead starts a two-byte octet. It is free for that, because it ends a path
	// in a URL and a pattern in a file.
	Lead = '#'
	// Star is the wildcard of a pattern in normal form.
	Star = '*'
	// TrailBit is set in the byte after Lead.
	TrailBit = 0x80

	upperHex = "0123456789ABCDEF"
)

// paired holds the characters whose escapes take two bytes.
var paired = func() (t [256]bool) {
	for _, c := range ":/?[]@!&'()+,;=" + string(Lead) + string(Star) {
		t[c] = true
	}
	return t
}()

// Unescape returns the octet of the %HH that starts s, if one does.
func Unescape(s string) (c byte, ok bool) {
	if len(s) < 3 || s[0] != '%' {
		return 0, false
	}
	hi, lo := hexValue[s[1]], hexValue[s[2]]
	return hi<<4 | lo, hi|lo < 16
}

var hexValue = func() (t [256]byte) {
	for c := range t {
		t[c] = byte(strings.Index(upperHex, strings.ToUpper(string(rune(c))))) // 255 for no digit
	}
	return t
}()

// AppendEscape appends c as %HH, in upper case.
func AppendEscape(dst []byte, c byte) []byte {
	return append(dst, '%', upperHex[c>>4], upperHex[c&15])
}

// BadEscape returns the index of the first '%' in s that starts no %HH, or -1.
func BadEscape(s string) int {
	for i := range len(s) {
		if _, ok := Unescape(s[i:]); s[i] == '%' && !ok {
			return i
		}
	}
	return -1
}
