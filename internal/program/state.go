package program

import (
	"iter"

	"github.com/robotsvm/robotsvm/internal/word"
)

// A State is the first word of a list or a fork, which are the two kinds of state.
//
// A list holds the labels of up to MaxList patterns, and a thread goes on at each that
// matches. Most files need no other state. The columns let all be tested at once:
//
//	pc: kind, n                               1 byte each
//	the first byte of each label              n
//	the length of each, at most MaxListed     n
//	the byte of each at its Probe             n
//	where each stands in its pattern          2n, or 4n if HasFarLabels
//
// A fork parts more patterns than that. A thread matches their common label, takes
// the actions of those that have one there, and branches on the next byte:
//
//	0, shadows, 0, actions; only if HasActions   4 bytes each, read backwards
//	pc: kind, label length, low, span, label     1, 1, 1, 1 and 4 bytes
//	for each byte from low to low+span, the number of its branch from 1, or 0
//	the state of each branch                     4 bytes each
//
// A shadow is an action that accepts wherever a better one does. It can never win,
// and is kept only so that all matching rules can be listed.
type State uint64

const (
	MaxList   = 255 // labels in a list
	MaxListed = 32  // bytes of a label that a list compares; with that many, it may go on
	MaxLabel  = 255 // bytes in the label of a fork

	ListSize  = 2 // before its columns
	StateSize = 8 // of a fork, before its table
	LinkSize  = 4

	isFork        State = 0x80
	HasFarLabels  State = 0x02 // of a list
	HasEmptyLabel State = 0x04 // of a list
	HasActions    State = 0x01 // of a fork
)

// State returns the state at pc.
func (c Code) State(pc int) State { return State(c.word(pc)) }

// IsFork reports whether s is no list.
func (s State) IsFork() bool { return s&isFork != 0 }

// Len returns the number of labels of a list.
func (s State) Len() int { return int(byte(s >> 8)) }

// ListReach returns how many bytes Code has at least from a list of n labels on, so
// that a vector can be loaded from each column and each label.
func ListReach(n int) int { return ListSize + 2*n + (n+MaxListed-1)/MaxListed*MaxListed }

// Probe returns which byte of a listed label of n bytes is tested along with its
// first. Labels that start alike tend to differ near their end, but the last is often '/'.
func Probe(n int) int { return (n - 2) &^ ((n - 2) >> 31) } // max(n-2, 0), without a branch

// Listed returns where label k of the list s at pc starts, and its length in the list.
func (c Code) Listed(pc int, s State, k int) (at, n int) {
	pc += ListSize + s.Len() + k
	at = int(word.Load32(string(c), pc+2*s.Len()+k+k*int(s&HasFarLabels)))
	if s&HasFarLabels == 0 {
		at &= 0xFFFF
	}
	return at, int(c[pc])
}

// NewFork returns a fork without actions for the label Code[at:at+n], which branches on bytes from low to high.
func NewFork(at, n int, low, high byte) State {
	return isFork | State(n)<<8 | State(low)<<16 | State(high-low)<<24 | State(at)<<32
}

// Label returns where the label of the fork s stands, and its length.
func (s State) Label() (at, n int) { return int(s >> 32), int(byte(s >> 8)) }

// Label returns the text of the label of the fork s.
func (c Code) Label(s State) string {
	at, n := s.Label()
	return string(c[at : at+n])
}

// Branch returns the state to which the fork s at pc branches on b, or 0.
func (c Code) Branch(pc int, s State, b byte) int {
	if b -= byte(s >> 16); b <= byte(s>>24) {
		if k := int(c[pc+StateSize+int(b)]); k != 0 {
			return int(word.Load32(string(c), pc+int(byte(s>>24))+k*LinkSize+(StateSize+1-LinkSize)))
		}
	}
	return 0
}

// Actions yields those of the fork at pc, which must have some, and perhaps its shadows.
func (c Code) Actions(pc int, shadows bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, more := pc-LinkSize, shadows; ; at -= LinkSize {
			if action := c.offset(at); action == 0 && more {
				more = false
			} else if action == 0 || !yield(action) {
				return
			}
		}
	}
}

// An edge is a way on from a state, for code that reads a whole program: a thread matches
// text, and then takes the action at to, or goes to the state there.
type edge struct {
	text    string
	to      int
	toState bool
}

// appendEdges appends those of the state at pc. For a fork, they start after its label.
func (c Code) appendEdges(edges []edge, pc int) []edge {
	s := c.State(pc)
	if !s.IsFork() {
		for k := range s.Len() {
			at, n := c.Listed(pc, s, k)
			if n == MaxListed {
				n += len(c.Literal(at + n))
			}
			edges = append(edges, edge{string(c[at : at+n]), at + n, false})
		}
		return edges
	}
	if s&HasActions != 0 {
		for action := range c.Actions(pc, true) {
			edges = append(edges, edge{"", action, false})
		}
	}
	for i := range int(byte(s>>24)) + 1 {
		b := byte(s>>16) + byte(i)
		if to := c.Branch(pc, s, b); to != 0 {
			edges = append(edges, edge{string([]byte{b}), to, true})
		}
	}
	return edges
}
