package normalize

import "strings"

// AppendPattern appends the normal form of a pattern to dst. Wildcards stay Star,
// and '$' is an octet like any other: the caller takes off a final one first.
// A pattern without '%' is in normal form already.
func AppendPattern(dst []byte, pattern string) []byte {
	for {
		i := strings.IndexByte(pattern, '%')
		if i < 0 {
			return append(dst, pattern...)
		}
		dst, pattern = appendEscapes(append(dst, pattern[:i]...), pattern[i:])
	}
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
