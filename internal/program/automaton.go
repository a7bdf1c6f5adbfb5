package program

import (
	"bytes"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/word"
)

// An Automaton is a program's loops in a form that no path can make slow: one
// Aho-Corasick automaton that finds all runs at once, and for each loop the list
// of runs that it waits for. It has at most one node, of 11 bytes, for each byte
// that the runs take in the file.
type Automaton struct {
	// Waits holds the waits of each loop in turn, from index 1.
	Waits []Wait
	// Chains links each run, from index 1, to the runs that are its suffixes.
	Chains []Chain
	// Folds says that its symbols are those of Fold, and not bytes.
	Folds bool
	// HasStubs says that some wait has a Stub.
	HasStubs bool
	// Matches counts those that have needed it.
	Matches atomic.Int64

	entries []entry // the loops that no other comes before, by offset, with their first waits

	// Nodes are in breadth-first order, so the children of one end where those of
	// the next start. See firstChild.
	nodes   []node
	symbols []byte // that leads to each node
	offsets []uint16
	bases   []uint32

	fromRoot [256]uint32 // the step from the root, by symbol
}

// A Wait is an action, as seen from the loop above it: it takes place
// at the first occurrence of a run that starts after the loop was entered.
type Wait struct {
	run    uint32 // with its Stub, and lastWait
	action uint32 // with accepting
}

const (
	stubShift = 27 // a file of MaxSize makes fewer nodes, even from UTF-16
	runMask   = 1<<stubShift - 1
	lastWait  = 1 << 31
	accepting = 1 << 31
)

// Run returns the run, as an index in Chains and the Stub that follows.
func (w Wait) Run() (uint32, Stub) { return w.run & runMask, w.stub() }

func (w Wait) stub() Stub { return Stub(w.run &^ lastWait >> stubShift) }

// Action returns the Accept or AcceptAtEnd that w takes, or else the first wait of the
// loop that it enters.
func (w Wait) Action() (to uint32, accepts bool) {
	return w.action &^ accepting, w.action&accepting != 0
}

// IsLast reports whether w ends the waits of its loop.
func (w Wait) IsLast() bool { return w.run&lastWait != 0 }

// A Chain lists the suffixes of run r that are runs: Top to r, then those of Up,
// if that is not 0. The tree of suffixes is cut into heavy paths, so a list has
// at most log₂(runs) pieces, however long it is.
type Chain struct {
	Top, Up uint32
	Len     uint32 // of run r, in bytes
}

// An entry pairs a loop with a wait.
type entry struct {
	loop, wait uint32
}

type node struct {
	fail uint32 // the longest proper suffix that starts at an octet and is a node
	run  uint32 // the longest such suffix, proper or not, that is a run; or 0
}

// nodesPerBase is as many nodes as cannot have 1<<16 children before their last.
const nodesPerBase = 256

func (a *Automaton) firstChild(n uint32) uint32 {
	return a.bases[n/nodesPerBase] + uint32(a.offsets[n])
}

// Len returns the number of bytes of the run of w, with its Stub.
func (a *Automaton) Len(w Wait) int { return int(a.Chains[w.run&runMask].Len) + w.stub().Len() }

// FirstWait returns the first wait of the loop at pc, which no other loop comes before.
func (a *Automaton) FirstWait(pc int) uint32 {
	i, _ := slices.BinarySearchFunc(a.entries, pc, func(e entry, pc int) int { return int(e.loop) - pc })
	return a.entries[i].wait
}

// Step returns the node after reading the symbol c at node n; the root is 0. prev
// is the symbol before c. Over a text, a step takes constant time on average.
func (a *Automaton) Step(n uint32, prev, c byte) uint32 {
	for ; n != 0; n = a.nodes[n].fail {
		first := a.firstChild(n)
		children := int(a.firstChild(n+1) - first)
		var i int
		switch {
		case children == 1:
			if a.symbols[first] == c {
				return first
			}
			continue
		case children <= word.Size:
			i = word.Index(word.Padded(word.String(a.symbols), int(first)), c)
		default:
			i = bytes.IndexByte(a.symbols[first:][:children], c)
		}
		if uint(i) < uint(children) {
			return first + uint32(i)
		}
	}
	if prev == octet.Lead {
		return 0 // no run starts inside an octet
	}
	return a.fromRoot[c]
}

// LongestRun returns the longest run that ends at node n, or 0.
func (a *Automaton) LongestRun(n uint32) uint32 { return a.nodes[n].run }

func (a *Automaton) size() int {
	return int(unsafe.Sizeof(*a)) + sizeOf(a.Waits) + sizeOf(a.Chains) + sizeOf(a.entries) +
		sizeOf(a.nodes) + sizeOf(a.symbols) + sizeOf(a.offsets) + sizeOf(a.bases)
}

func sizeOf[T any](s []T) int {
	var zero T
	return cap(s) * int(unsafe.Sizeof(zero))
}
