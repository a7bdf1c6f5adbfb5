// Package normalize turns URLs and robots.txt patterns into text that can be
// compared byte by byte. Two spellings of a path have one normal form, so that
// also serves as a key for URLs that must get the same verdict.
//
// In the normal form of [Standard] and [Exact], escapes are decoded and an octet
// is its own byte. An escaped reserved character (%2F is not /), a '#' and a
// literal '*' take two bytes: '#', and the character with its high bit set.
// [Google] decodes nothing, and compares a path as it is written.
package normalize

import (
	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/uri"
)

// A Dialect is the same type as robotsvm.Dialect.
type Dialect = syntax.Dialect

// The dialects, as package robotsvm describes them.
const (
	Standard = syntax.Standard
	Exact    = syntax.Exact
	Google   = syntax.Google
)

// Tail returns what follows the origin of target, as it is written, and reports
// whether that is the normal form already, as it is for most URLs. A target is an
// absolute URL or a path that starts with '/'; the tail of any other is "".
func Tail(target string, d Dialect) (tail string, normal bool) {
	if d == Google {
		tail = googleTail(target)
		return tail, tail[0] == '/'
	}
	tail = uri.Tail(target)
	return tail, tail != "" && tail[0] == '/' && octet.NormalPrefix(tail) == len(tail)
}

// AppendPath appends the normal form of target's path and query to dst. That
// starts with '/', and takes at most 2*len(target)+1 bytes; dst is grown unless it
// has room for 32 more than that. For an invalid target it appends nothing.
func AppendPath(dst []byte, target string, d Dialect) []byte {
	tail := uri.Tail(target)
	if d == Google {
		tail = googleTail(target)
	}
	if tail != "" && tail[0] != '/' {
		dst = append(dst, '/')
	}
	if d == Google {
		return append(dst, tail...)
	}
	return octet.AppendPath(dst, tail)
}

// AppendPattern appends the normal form of an Allow or Disallow value to dst,
// with '*' for each wildcard. It leaves out a final '$', and reports whether
// there was one.
func AppendPattern(dst []byte, value string, d Dialect) (_ []byte, anchored bool) {
	var p pattern.Pattern
	p.Parse(nil, value, d)
	return append(dst, p.Text...), p.Anchored
}

// Format spells a path that is in normal form as a URL would, so that the result
// has the same normal form. For Standard and Exact it is printable ASCII.
func Format(path string, d Dialect) string {
	if d == Google {
		return path
	}
	out := make([]byte, 0, len(path))
	for i := 0; i < len(path); i++ {
		switch c := path[i]; {
		case c == octet.Lead && i+1 < len(path):
			i++
			out = octet.AppendEscape(out, path[i]&^octet.TrailBit)
		case c <= ' ' || c > '~' || c == '%':
			out = octet.AppendEscape(out, c)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}
