package normalize

import "strings"

// AppendPattern appends the normal form of a pattern to dst, and counts its
// literal octets. Wildcards stay Star, and '$' is an octet like any other: the
// caller takes off a final one first. A pattern without '%' is in normal form already.
func AppendPattern(dst []byte, pattern string) (_ []byte, octets int) {
	start := len(dst)
	for i := strings.IndexByte(pattern, '%'); i >= 0; i = strings.IndexByte(pattern, '%') {
		dst, pattern = appendEscapes(append(dst, pattern[:i]...), pattern[i:])
	}
	dst = append(dst, pattern...)
	for _, c := range dst[start:] {
		if c != Star && c != Lead {
			octets++
		}
	}
	return dst, octets
}

// AppendGooglePattern appends a pattern as Google's parser compares it: with
// upper-case escapes, and an escape for each byte outside ASCII.
func AppendGooglePattern(dst []byte, pattern string) []byte {
	for i := 0; i < len(pattern); i++ {
		if c, ok := Unescape(pattern[i:]); ok {
			dst = appendEscape(dst, c)
			i += 2
		} else if c := pattern[i]; c >= 0x80 {
			dst = appendEscape(dst, c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
