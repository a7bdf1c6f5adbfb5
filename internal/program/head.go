package program

import "github.com/robotsvm/robotsvm/internal/pattern"

// A Head is where a program starts. Every path starts with '/', so the Head has
// read that. For most paths the next byte starts no rule, and then the Head gives
// all that a walk would, without a look at Code.
type Head struct {
	Start uint32 // the state that goes on from position 1, or 0
	Loop  uint32 // the shared loop that every path enters there, or 0

	Best pattern.Rank // of the rules that match every path
	// Settled is the set of second bytes, modulo 128, for which a walk from Start finds no
	// more than Best. "/" counts as "//".
	Settled [2]uint64
}

// Settles reports whether the second byte of path, which starts with '/', is Settled.
func (h *Head) Settles(path string) bool {
	c := path[0]
	if len(path) > 1 {
		c = path[1]
	}
	return h.Settled[c>>6&1]>>(c&63)&1 != 0
}

// Exclude makes h settle no path with the given second byte.
func (h *Head) Exclude(second byte) { h.Settled[second>>6&1] &^= 1 << (second & 63) }

// NewHead returns a Head without rules. It is to be right for paths as they are written, so
// it settles no byte that the normal form changes, nor any spelling of /robots.txt.
func NewHead(best pattern.Rank) Head {
	return Head{Best: best, Settled: [2]uint64{^uint64(1<<'%' | 1<<'#' | 1<<'*'), ^uint64(1 << ('r' - 64))}}
}
