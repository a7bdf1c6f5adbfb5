package compile

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/robotsvm/robotsvm/normalize"
)

// MaxWorkPerMatch is the largest Program.Work for which the Automaton is left to
// be built by the rare match that needs it. It keeps that to some
// 3 ms, and spares nearly every real file the time and memory.
const MaxWorkPerMatch = 48 << 10

// An Automaton is a program's loops in a form that no path can make slow: one
// Aho-Corasick automaton that finds all runs at once, and for each loop the list
// of runs that it waits for.
type Automaton struct {
	// Waits holds the waits of each loop in turn, from index 1.
	Waits []Wait
	// Chains links each run, from index 1, to the runs that are its suffixes.
	Chains []Chain

	entries []entry // the loops that no other comes before, by body, with their first waits
	nodes   []node  // in breadth-first order, and one more that ends the last
	labels  []byte  // the byte that leads to each node
}

// A Wait is a state with actions, as seen from the loop above it: they take
// place at the first occurrence of a run that starts after the loop was entered.
type Wait struct {
	Run  uint32 // index in Chains
	Next uint32 // the first wait of the state's own loop, or 0
	pc   uint32 // with lastWait
}

const lastWait = 1 << 31

// PC returns the state if it accepts a rule, and otherwise 0.
func (w Wait) PC() int { return int(w.pc &^ lastWait) }

// IsLast reports whether w ends the waits of its loop.
func (w Wait) IsLast() bool { return w.pc&lastWait != 0 }

// A Chain lists the suffixes of run r that are runs: Top to r, then those of Up,
// if that is not 0. The tree of suffixes is cut into heavy paths, so a list has
// at most log₂(runs) pieces, however long it is.
type Chain struct {
	Top, Up uint32
	Len     uint32 // of run r
}

// An entry pairs the body of a loop with a wait.
type entry struct {
	body, wait uint32
}

type node struct {
	children uint32 // the first; they end where those of the next node start
	fail     uint32 // the longest proper suffix that starts at an octet and is a node
	run      uint32 // the longest such suffix, proper or not, that is a run; or 0
}

// FirstWait returns the first wait of a loop that no other loop comes before.
func (a *Automaton) FirstWait(l Loop) uint32 {
	i, _ := slices.BinarySearchFunc(a.entries, l.Body(), func(e entry, body int) int { return int(e.body) - body })
	return a.entries[i].wait
}

// Step returns the node after reading c at node n; the first node is 0. prev is
// the byte before c. Over a text, a step takes constant time on average.
func (a *Automaton) Step(n uint32, prev, c byte) uint32 {
	for n != 0 || prev != normalize.Lead { // no run starts inside an octet
		first, end := a.nodes[n].children, a.nodes[n+1].children
		if end-first == 1 {
			if a.labels[first] == c {
				return first
			}
		} else if i := bytes.IndexByte(a.labels[first:end], c); i >= 0 {
			return first + uint32(i)
		}
		if n == 0 {
			break
		}
		n = a.nodes[n].fail
	}
	return 0
}

// Run returns the longest run that ends at node n, or 0.
func (a *Automaton) Run(n uint32) uint32 { return a.nodes[n].run }

func (a *Automaton) size() int {
	return sizeOf(a.Waits) + sizeOf(a.Chains) + sizeOf(a.entries) + sizeOf(a.nodes) + sizeOf(a.labels)
}

func sizeOf[T any](s []T) int {
	var zero T
	return cap(s) * int(unsafe.Sizeof(zero))
}
