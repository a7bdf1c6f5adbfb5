// Package compile turns the rules that bind one crawler into a Program: a
// byte-level NFA in one immutable block without pointers.
//
// The NFA is a tree. Patterns share their prefixes, and each state first matches
// a literal label and then offers any of: an accept, an accept at the end of the
// path ('$'), a loop ('*'), and a branch on the next byte. docs/design.md
// explains the choices.
package compile

import (
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/word"
)

// MaxSize is the size of the largest file whose Program is sure to fit the
// 31-bit offsets that link it.
const MaxSize = 64 << 20

// A Program is safe for concurrent use. The zero Program matches nothing.
type Program struct {
	// Code holds, in this order: the rules' lines (see Rule), the states and
	// their Filters, and the shadowed rules (see Shadowed). Labels point into
	// the lines, so a pattern is stored once. A word can be loaded at any label
	// and any state.
	Code Code
	// Head is what the first two bytes of a path settle.
	Head Head
	// Automaton is set if Work is too much for a match to do.
	Automaton *Automaton
	// Start is the first state, or 0 if there is none.
	Start uint32
	// Work is what building the Automaton costs, in units of some 50 ns. It is
	// more than the number of loops.
	Work uint32

	runCount, runBytes uint32 // bounds on the runs, which follow loops
	shadowedAt         uint32

	// Escapes says that a label may hold '%' or normalize.Lead.
	Escapes bool
}

// Size returns the bytes of memory that p refers to.
func (p *Program) Size() int {
	if p.Automaton == nil {
		return len(p.Code)
	}
	return len(p.Code) + int(unsafe.Sizeof(*p.Automaton)) + p.Automaton.size()
}

// Code is the memory of a Program. A state is known by the offset pc of its
// header, and is laid out so that what a passing thread needs is at fixed places:
//
//	[Rank if Accept] [Rank if AcceptAtEnd] [Loop if HasLoop]   8 bytes each
//	pc: State                                                  6 bytes
//	the branch bytes, or for more than 8 a table               n, or 2+span bytes
//	the branch targets                                         4n bytes
//
// A table is the lowest branch byte, the highest less the lowest, and for each
// byte from one to the other its target's number from 1, or 0.
type Code string

const (
	actionSize = 8
	stateSize  = 6
	targetSize = 4
	rangeSize  = 2 // a table's first two bytes, which are read with the State

	maxLabel  = 255
	maxNarrow = word.Size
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
	wide          = maxNarrow + 1
)

// State returns the header at pc.
func (c Code) State(pc int) State { return State(word.Load(string(c), pc)) }

// Label returns where the state's label starts in Code, and its length.
func (s State) Label() (at, n int) { return int(uint32(s)), int(uint8(s >> labelLenShift)) }

func (s State) fanout() int { return int(s >> fanoutShift & 15) }

// IsWide reports whether the state's branches are found by Wide, not Narrow.
func (s State) IsWide() bool { return s.fanout() == wide }

// Loop returns the loop of the state at pc, which must have one.
func (c Code) Loop(pc int) Loop { return Loop(word.Load(string(c), pc-actionSize)) }

// Rank returns the rule of an action, Accept or AcceptAtEnd, that state s at pc has.
func (c Code) Rank(pc int, s, action State) Rank {
	nearer := s & (action - 1) / HasLoop // the actions stored between it and pc
	return Rank(word.Load(string(c), pc-actionSize*int(1+nearer&1+nearer>>1)))
}

// Narrow returns where the target of the branch on b from state s at pc is
// stored, or 0 if there is no such branch.
func (c Code) Narrow(pc int, s State, b byte) int {
	if i, n := word.Index(word.Load(string(c), pc+stateSize), b), s.fanout(); i < n {
		return pc + stateSize + n + i*targetSize
	}
	return 0
}

// Wide is Narrow for a state that IsWide.
func (c Code) Wide(pc int, s State, b byte) int {
	low, span := byte(s>>48), int(s>>56)
	if i := int(b - low); i <= span {
		if k := int(c[pc+stateSize+rangeSize+i]); k != 0 {
			return pc + stateSize + rangeSize + span + 1 + (k-1)*targetSize
		}
	}
	return 0
}

// Target returns the state stored at a place that Narrow or Wide returned.
func (c Code) Target(at int) int { return int(uint32(word.Load(string(c), at))) }

// A branch leads to the state at pc on reading a byte.
type branch struct {
	on byte
	pc int
}

// appendBranches appends the branches of the state at pc to dst.
func (c Code) appendBranches(dst []branch, pc int) []branch {
	s := c.State(pc)
	if !s.IsWide() {
		for i := range s.fanout() {
			b := c[pc+stateSize+i]
			dst = append(dst, branch{b, c.Target(c.Narrow(pc, s, b))})
		}
		return dst
	}
	for i := range int(s>>56) + 1 {
		b := byte(s>>48) + byte(i)
		if link := c.Wide(pc, s, b); link != 0 {
			dst = append(dst, branch{b, c.Target(link)})
		}
	}
	return dst
}

func (c Code) label(s State) string {
	at, n := s.Label()
	return string(c[at : at+n])
}

// A Loop is a '*': its body is the state that a thread may start from at the
// position where the loop was entered, and at any later one. It holds the body
// (32 bits), its buckets (8), whether it has a Sieve (1), and the offset of its
// Filter over filterAlign (23).
type Loop uint64

const (
	bucketsShift = 32
	hasSieve     = 1 << 40
	filterShift  = 41
)

// Body returns the state that follows the loop.
func (l Loop) Body() int { return int(uint32(l)) }

// Buckets returns the buckets of the loop's Filter that stand for its runs.
func (l Loop) Buckets() byte { return byte(l >> bucketsShift) }

// Filter returns the Filter of l.
func (c Code) Filter(l Loop) *Filter {
	at := l.filterAt()
	_, _ = c[at], c[at+filterSize-1]
	return (*Filter)(unsafe.Add(unsafe.Pointer(unsafe.StringData(string(c))), at))
}

func (l Loop) filterAt() int { return int(l>>filterShift) * filterAlign }
