package vm

import (
	"encoding/binary"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A glance is the step that most matches begin and end with. At one position of a path it
// tests all labels of a list, and a window of positions at the Gate of a shared loop.

// A sight is what a glance finds at one position of a path, for a list and a shared loop.
type sight struct {
	best pattern.Rank // of the labels that match there and lead to a short Accept, but for a final '*' or '$'
	// others holds the numbers, from 1 and a byte each, of the last eight other labels that match.
	others uint64
	starts uint64 // the set of positions in the window at which the loop's Gate passes
}

// These stand in others where a glance could not look. Both are partial.
const (
	atFork    = 0x7F << 56 // the state is no list
	notNormal = 0x7E << 56 // the text is as written, and a byte that bears on the sight is not in normal form
)

// isPartial reports whether s may not hold all that goes on from its state.
func (s sight) isPartial() bool { return s.others>>56 != 0 }

const (
	windowSize = 64                                 // the positions that a Gate looks at in one go
	gateReach  = windowSize + program.GateDepth - 1 // the bytes that bear on them
)

// glancePortable is glance in Go. The state and the loop are offsets in code, or 0 for none.
func glancePortable(code program.Code, state, loop int, text string, asWritten bool) (s sight) {
	var raw bool
	if loop != 0 {
		s.starts, raw = passGate(&code.Loop(loop).Gate, text)
	} else if seen := text[:min(len(text), program.MaxListed)]; asWritten {
		raw = octet.NormalPrefix(seen) < len(seen)
	}
	if raw && asWritten {
		return sight{others: notNormal}
	}
	if state == 0 {
		return s
	}
	list := code.State(state)
	if list.IsFork() {
		s.others = atFork
		return s
	}
	firsts := state + program.ListSize
	for k := 0; ; k++ {
		if k = nextCandidate(string(code[firsts:]), list, k, text); k == list.Len() {
			return s
		}
		at, n := code.Listed(state, list, k)
		if text[:n] != string(code[at:at+n]) {
			continue
		}
		action, accept := code[at+n], at+n
		if n < program.MaxListed && (action == program.Star || action == program.AcceptAtEnd) { // else a '#' may follow unseen
			accept++
		}
		if rank, isShort := code.ShortRank(accept); !isShort {
			s.others = s.others<<8 | uint64(k+1)
		} else if action != program.AcceptAtEnd || n == len(text) {
			s.best = max(s.best, rank)
		}
	}
}

// nextCandidate returns the first label from k on, in the columns of a list, that is empty or
// that fits in text and agrees with it at two bytes; or else the number of labels.
func nextCandidate(columns string, list program.State, k int, text string) int {
	count, first := list.Len(), uint64(0)
	if text != "" {
		first = word.Lows * uint64(text[0])
	}
	for ; k < count; k += word.Size {
		some := word.Zeros(word.Load(columns, k) ^ first)
		if list&program.HasEmptyLabel != 0 {
			some |= word.Zeros(word.Load(columns, count+k))
		}
		for ; some != 0; some &= some - 1 {
			j := k + word.First(some)
			if j >= count {
				break
			}
			if n := int(columns[count+j]); n == 0 || n <= len(text) && text[program.Probe(n)] == columns[2*count+j] {
				return j
			}
		}
	}
	return count
}

// passGate also reports whether the window holds a byte that is not in normal form.
//
// It reads zeros past the end of text, where its twins read whatever is there. That
// changes only the bits of runs that would cross the end, and so cannot match.
func passGate(g *program.Gate, text string) (starts uint64, raw bool) {
	entry := func(c uint) uint32 {
		return binary.LittleEndian.Uint32(g.Low[c&15][:]) | binary.LittleEndian.Uint32(g.High[c>>4&15][:])
	}
	// Shift-or, backwards: byte k of out is the buckets in which no run has its byte k here.
	out := entry(0)
	out |= out>>8 | out>>16
	for i := min(len(text), gateReach) - 1; i >= windowSize; i-- {
		out = out>>8 | entry(uint(text[i]))
	}
	var seen byte
	for i := min(len(text), windowSize) - 1; i >= 0; i-- {
		c := uint(text[i])
		out, seen = out>>8|entry(c), seen|isRaw[c]
		starts += starts
		if byte(out) != 0xFF {
			starts++
		}
	}
	return starts, seen != 0
}

var isRaw = [256]byte{'%': 1, '#': 1, '*': 1}
