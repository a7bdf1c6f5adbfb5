// Package printable keeps users' text from acting on a terminal or breaking a table.
package printable

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/word"
)

// Append appends s to dst, with \xHH or \uHHHH for invalid bytes and for
// characters that control the terminal, the line or the direction of text.
func Append(dst []byte, s string) []byte {
	if word.IsPrintable(s) {
		return append(dst, s...)
	}
	for i := 0; i < len(s); {
		r, n := utf8.DecodeRuneInString(s[i:])
		switch {
		case n == 1 && (r == utf8.RuneError || isActive(r)):
			dst = fmt.Appendf(dst, `\x%02x`, s[i])
		case isActive(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, s[i:i+n]...)
		}
		i += n
	}
	return dst
}

// String is Append to nothing.
func String(s string) string { return string(Append(nil, s)) }

// AppendJSON appends an encoded JSON value to dst, with \uHHHH for the characters
// that Append would escape and that JSON allows raw.
func AppendJSON(dst []byte, value string) []byte {
	if word.IsPrintable(value) {
		return append(dst, value...)
	}
	for _, r := range value {
		if isActive(r) {
			dst = fmt.Appendf(dst, `\u%04x`, r)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// isActive reports whether Append escapes r.
func isActive(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
