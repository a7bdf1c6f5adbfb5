package program

import (
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/word"
)

// Code is the memory of a Program. It holds, in this order: the rules' lines (see
// AppendLine), the states with their Gates, the usage records (see AppendUsage), and
// the Shadows. Labels point into the lines, so a pattern is stored once. A word can
// be loaded at any label and any state.
//
// A state is known by the offset pc of its header, and is laid out so that what a
// passing thread needs is at fixed places:
//
//	[Rank if Accept] [Rank if AcceptAtEnd] [Loop if HasLoop]   8 bytes each
//	pc: State                                                  6 bytes
//	the branch bytes, or for more than 8 a table               n, or 2+span bytes
//	the branch targets                                         4n bytes
//
// A table is the lowest branch byte, the highest less the lowest, and for each
// byte from one to the other its target's number from 1, or 0.
type Code string

// The sizes of the parts of a state, in bytes.
const (
	ActionSize = 8
	StateSize  = 6
	TargetSize = 4
	rangeSize  = 2 // a table's first two bytes, which are read with the State

	MaxLabel  = 255
	MaxNarrow = word.Size // the most branches without a table
)

// A State is a state's header: the offset of its label (32 bits), the label's
// length (8), the number of branches or wide (4), and its actions (3).
type State uint64

// The actions of a State, which take place once its label has matched.
const (
	HasLoop     State = 1 << (44 + iota) // a thread enters a loop
	AcceptAtEnd                          // a rule matches if the path ends here
	Accept                               // a rule matches

	Actions = HasLoop | AcceptAtEnd | Accept

	labelLenShift = 32
	fanoutShift   = 40
	wide          = MaxNarrow + 1
)

// NewState returns a header without actions for the label Code[at:at+n].
func NewState(at, n int32, fanout int) State {
	return State(at) | State(n)<<labelLenShift | State(min(fanout, wide))<<fanoutShift
}

// State returns the header at pc.
func (c Code) State(pc int) State { return State(word.Load(string(c), pc)) }

// Label returns where the state's label starts in Code, and its length.
func (s State) Label() (at, n int) { return int(uint32(s)), int(uint8(s >> labelLenShift)) }

func (s State) fanout() int { return int(s >> fanoutShift & 15) }

// IsWide reports whether the state's branches are found by Wide, not Narrow.
func (s State) IsWide() bool { return s.fanout() == wide }

// Loop returns the loop of the state at pc, which must have one.
func (c Code) Loop(pc int) Loop { return Loop(word.Load(string(c), pc-ActionSize)) }

// Rank returns the rule of an action, Accept or AcceptAtEnd, that state s at pc has.
func (c Code) Rank(pc int, s, action State) pattern.Rank {
	nearer := s & (action - 1) / HasLoop // the actions stored between it and pc
	return pattern.Rank(word.Load(string(c), pc-ActionSize*int(1+nearer&1+nearer>>1)))
}

// Narrow returns where the target of the branch on b from state s at pc is
// stored, or 0 if there is no such branch.
func (c Code) Narrow(pc int, s State, b byte) int {
	if i, n := word.Index(word.Load(string(c), pc+StateSize), b), s.fanout(); i < n {
		return pc + StateSize + n + i*TargetSize
	}
	return 0
}

// Wide is Narrow for a state that IsWide.
func (c Code) Wide(pc int, s State, b byte) int {
	low, span := byte(s>>48), int(s>>56)
	if i := int(b - low); i <= span {
		if k := int(c[pc+StateSize+rangeSize+i]); k != 0 {
			return pc + StateSize + rangeSize + span + 1 + (k-1)*TargetSize
		}
	}
	return 0
}

// Target returns the state stored at a place that Narrow or Wide returned.
func (c Code) Target(at int) int { return int(uint32(word.Load(string(c), at))) }

// A Branch leads to the state at PC on reading a byte.
type Branch struct {
	On byte
	PC int
}

// AppendBranches appends the branches of the state at pc to dst.
func (c Code) AppendBranches(dst []Branch, pc int) []Branch {
	s := c.State(pc)
	if !s.IsWide() {
		for i := range s.fanout() {
			b := c[pc+StateSize+i]
			dst = append(dst, Branch{b, c.Target(c.Narrow(pc, s, b))})
		}
		return dst
	}
	for i := range int(s>>56) + 1 {
		b := byte(s>>48) + byte(i)
		if link := c.Wide(pc, s, b); link != 0 {
			dst = append(dst, Branch{b, c.Target(link)})
		}
	}
	return dst
}

// Label returns the text of the label of s.
func (c Code) Label(s State) string {
	at, n := s.Label()
	return string(c[at : at+n])
}

// A Loop is a '*': its body is the state that a thread may start from at the
// position where the loop was entered, and at any later one. It holds the body
// (32 bits), its buckets (8), whether it has a Sieve (1), and the offset of its
// Gate over GateAlign (23).
type Loop uint64

const (
	bucketsShift = 32
	gateShift    = 41

	HasSieve Loop = 1 << 40
)

// NewLoop returns a Loop, yet without a body, that has buckets of the Gate at an offset.
func NewLoop(gateAt int, buckets byte) Loop {
	return Loop(gateAt/GateAlign)<<gateShift | Loop(buckets)<<bucketsShift
}

// Body returns the state that follows the loop.
func (l Loop) Body() int { return int(uint32(l)) }

// Buckets returns the buckets of the loop's Gate that stand for its runs.
func (l Loop) Buckets() byte { return byte(l >> bucketsShift) }

func (l Loop) gateAt() int { return int(l>>gateShift) * GateAlign }
