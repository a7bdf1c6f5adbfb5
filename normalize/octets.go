// Package normalize turns URLs and patterns into text that can be compared byte
// by byte.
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
package normalize

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

const (
	// Lead starts a two-byte octet. It is free for that, because it ends a path
	// in a URL and a pattern in a file.
	Lead = '#'
	// Star is the wildcard of a pattern in normal form.
	Star = '*'

	trailBit = 0x80
	upperHex = "0123456789ABCDEF"
)

// paired holds the characters whose escapes take two bytes.
var paired = func() (t [256]bool) {
	for _, c := range ":/?[]@!&'()+,;=" + string(Lead) + string(Star) {
		t[c] = true
	}
	return t
}()

var notNormal = word.NewSet("%#*")

// IsNormal reports whether a tail, as Tail returns it, is a path in normal form.
func IsNormal(tail string) bool {
	return tail[0] == '/' && notNormal.Index(tail) == len(tail)
}

// AppendPath appends the normal form of a tail, as Tail returns it, to dst. That
// takes at most 2*len(tail) bytes.
func AppendPath(dst []byte, tail string) []byte {
	if tail[0] != '/' {
		dst = append(dst, '/')
	}
	for {
		i := notNormal.Index(tail)
		dst, tail = append(dst, tail[:i]...), tail[i:]
		switch {
		case tail == "" || tail[0] == '#':
			return dst
		case tail[0] == '*':
			dst, tail = append(dst, Lead, '*'|trailBit), tail[1:]
		default:
			dst, tail = appendEscapes(dst, tail)
		}
	}
}

// appendEscapes decodes for as long as s starts with '%', and returns the rest.
func appendEscapes(dst []byte, s string) (_ []byte, rest string) {
	for s != "" && s[0] == '%' {
		switch c, ok := Unescape(s); {
		case !ok:
			dst, s = append(dst, '%'), s[1:]
		case paired[c]:
			dst, s = append(dst, Lead, c|trailBit), s[3:]
		default:
			dst, s = append(dst, c), s[3:]
		}
	}
	return dst, s
}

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

func appendEscape(dst []byte, c byte) []byte {
	return append(dst, '%', upperHex[c>>4], upperHex[c&15])
}

// Format spells a path in normal form as a URL would: printable ASCII, whose
// normal form is the same path.
func Format(path string) string {
	out := make([]byte, 0, len(path))
	for i := 0; i < len(path); i++ {
		switch c := path[i]; {
		case c == Lead && i+1 < len(path):
			i++
			out = appendEscape(out, path[i]&^trailBit)
		case c <= ' ' || c > '~' || c == '%':
			out = appendEscape(out, c)
		default:
			out = append(out, c)
		}
	}
	return string(out)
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
