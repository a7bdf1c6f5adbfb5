// Package sent judges a URL that a client will send and a server will resolve.
//
// Such a URL has up to four forms, which rules can tell apart: as it is written,
// as net/http sends it, and each of those with its dot segments resolved. It is
// allowed only if all are. FuzzForms compares them with net/http's.
package sent

import (
	"bytes"
	"strings"
	"sync"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/word"
)

// Judge returns the verdict on the URL with the given tail, which is all that
// follows its authority: that on the first form that decide refuses, or else on
// the written one. A form is a target that every dialect reads alike, and is valid
// only during the call. Judge allocates nothing.
func Judge[V any](tail string, decide func(form string) (_ V, allowed bool)) V {
	f := formsPool.Get().(*forms)
	defer formsPool.Put(f)
	f.reset(tail)
	written, allowed := decide(f.list[0])
	for i := 1; allowed && i < len(f.list); i++ {
		if v, allowed := decide(f.list[i]); !allowed {
			return v
		}
	}
	return written
}

// forms is the scratch memory for a tail that is not plain.
type forms struct {
	list []string // in text, or in an array that text has outgrown
	text []byte
}

var formsPool = sync.Pool{New: func() any { return new(forms) }}

// anyOrigin starts each form, or the Google dialect would take //a/b for a host and a path.
const anyOrigin = "http://h"

func (f *forms) reset(tail string) {
	f.list, f.text = f.list[:0], f.text[:0]
	tail, fragment, _ := strings.Cut(tail, "#")
	path, _, _ := strings.Cut(tail, "?")
	query := tail[len(path):]
	if path == "" {
		path = "/"
	}

	f.add(path, query, func(dst []byte, path string) []byte { return append(dst, path...) })
	if hasDotSegment(path) {
		f.add(path, query, appendResolved)
	}
	if !needsEscaping(path) || octet.BadEscape(path) >= 0 || octet.BadEscape(fragment) >= 0 || hasControl(tail) {
		return // net/http sends it as it is, or not at all
	}
	if path = f.add(path, query, appendEscaped); hasDotSegment(path) {
		f.add(path, query, appendResolved)
	}
}

// add lists the form whose path respell makes of path, and returns that path.
func (f *forms) add(path, query string, respell func(dst []byte, path string) []byte) string {
	start := len(f.text)
	f.text = append(respell(append(f.text, anyOrigin...), path), query...)
	form := word.String(f.text[start:])
	f.list = append(f.list, form)
	return form[len(anyOrigin) : len(form)-len(query)]
}

const alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// net/http sends a path as it is written if all its bytes are tolerated. Otherwise
// it decodes all escapes, %2F too, and escapes every byte that is not bare.
var (
	bare      = newSet(alphanumeric + "-._~$&+,/:;=@")
	tolerated = newSet(alphanumeric + "-._~$&+,/:;=@" + "!'()*[]%")
)

func newSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

func needsEscaping(path string) bool {
	for _, c := range []byte(path) {
		if !tolerated[c] {
			return true
		}
	}
	return false
}

func hasControl(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r == 0x7f })
}

func appendEscaped(dst []byte, path string) []byte {
	for path != "" {
		var c byte
		if c, path = cutOctet(path); bare[c] {
			dst = append(dst, c)
		} else {
			dst = octet.AppendEscape(dst, c)
		}
	}
	return dst
}

func cutOctet(s string) (c byte, rest string) {
	if c, ok := octet.Unescape(s); ok {
		return c, s[len("%HH"):]
	}
	return s[0], s[1:]
}

// dots returns 1 for the segment "." and 2 for "..", however they are escaped, and otherwise 0.
func dots(segment string) (n int) {
	for ; segment != ""; n++ {
		var c byte
		if c, segment = cutOctet(segment); c != '.' || n == 2 {
			return 0
		}
	}
	return n
}

func hasDotSegment(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if dots(segment) > 0 {
			return true
		}
	}
	return false
}

// appendResolved appends path without its dot segments (RFC 3986 section 5.2.4).
func appendResolved(dst []byte, path string) []byte {
	root, n := len(dst), 0
	for segment := range strings.SplitSeq(path[1:], "/") {
		switch n = dots(segment); n {
		case 0:
			dst = append(append(dst, '/'), segment...)
		case 2:
			dst = dst[:root+max(bytes.LastIndexByte(dst[root:], '/'), 0)]
		}
	}
	if n > 0 {
		dst = append(dst, '/')
	}
	return dst
}
