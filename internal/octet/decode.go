package octet

import (
	"slices"
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/word"
)

var notNormal = word.NewSet("%#*")

// NormalPrefix returns how many bytes at the start of a path are in normal form as written.
func NormalPrefix(path string) int { return notNormal.Index(path) }

// Slack is the room that decoding needs beyond twice the length of its text.
const Slack = 32

// A Buffer has room for the normal form of a path of up to ShortPath bytes.
type Buffer [2*ShortPath + Slack]byte

// ShortPath keeps a Buffer small, since it must be cleared.
const ShortPath = 112

// Path returns the normal form of a short path as written, up to any fragment.
func Path(buf *Buffer, path string) string {
	_ = buf[2*len(path)+Slack-1]
	return unsafe.String(&buf[0], decode(buf[:], path, Star))
}

// AppendPath appends what Path returns.
func AppendPath(dst []byte, path string) []byte { return appendDecoded(dst, path, Star) }

// AppendPattern is AppendPath for a pattern, whose stars stay wildcards.
func AppendPattern(dst []byte, pattern string) []byte { return appendDecoded(dst, pattern, Lead) }

func appendDecoded(dst []byte, text string, star byte) []byte {
	dst = slices.Grow(dst, 2*len(text)+Slack)
	return dst[:len(dst)+decode(dst[len(dst):cap(dst)], text, star)]
}

// decodePortable writes the normal form of text, up to any '#', to dst, and returns its
// length. A raw star takes two bytes only if star is Star. dst may be changed past the result.
func decodePortable(dst []byte, text string, star byte) (n int) {
	for i := 0; i < len(text); i, n = i+1, n+1 {
		c := text[i]
		if dst[n] = c; c != '%' && c != '#' && c != star {
			continue
		}
		if c == '#' {
			break
		}
		if decoded, ok := Unescape(text[i:]); ok {
			c, i = decoded, i+2
		}
		if dst[n] = c; paired[c] {
			dst[n], dst[n+1] = Lead, c|TrailBit
			n++
		}
	}
	return n
}
