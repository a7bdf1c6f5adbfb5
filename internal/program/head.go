package program

import "github.com/robotsvm/robotsvm/internal/pattern"

// A Head sums up the top of the tree. Every path starts with '/', and for most
// the next byte starts no rule; then the Head gives all that a walk would,
// without a look at Code. The zero Head is right for a program without rules.
type Head struct {
	Best  pattern.Rank // of the rules that match every path
	Loops [2]Loop      // those entered at positions 0 and 1, or 0

	deeper [2]uint64 // the set of second bytes, modulo 128, that need the walk
}

// Settles reports whether h holds the outcome of the walk over path, which starts
// with '/' but need not be in normal form.
func (h *Head) Settles(path string) bool {
	return len(path) > 1 && h.deeper[path[1]>>6&1]&(1<<(path[1]&63)) == 0
}

// Decides reports whether Best is the best rule that matches path.
func (h *Head) Decides(path string) bool { return h.Loops[0]|h.Loops[1] == 0 && h.Settles(path) }

// Exclude makes h settle no path with the given second byte.
func (h *Head) Exclude(second byte) { h.deeper[second>>6&1] |= 1 << (second & 63) }
