// Package program is the layout of a compiled robots.txt program, which package
// compile writes and package vm reads: a byte-level NFA in one string.
//
// The patterns themselves are most of the NFA. A thread matches literal text, and
// then takes the action that stands after it: it accepts a rule, does so at the end
// of the path ('$'), or enters a loop ('*'). A run is the literal text from a loop to
// the next action. States bring a thread to the few patterns that can go on from
// where it is. docs/design.md explains the choices.
package program

import (
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

// MaxSize is the size of the largest file whose Code is sure to fit the 31-bit
// offsets that link it.
const MaxSize = 64 << 20

// Code is the memory of a Program: the rules (see AppendAccept), then the states
// (see State) and shared loops (see Loop), then the notes (see SetCode). Its parts
// are known by their offsets, and none that is linked to is at 0.
type Code string

// A Program is a Layout that only this module can look into. Package compile
// aliases it, so its exported methods are public too.
type Program struct{ layout Layout }

// Open returns the layout of p.
func Open(p *Program) *Layout { return &p.layout }

// Without returns a program that has no rules, and gives best for all paths but /robots.txt.
func Without(best pattern.Rank) Program { return Program{Layout{Head: NewHead(best)}} }

// A Layout is what a Program holds, in one cache line. The zero Layout has no rules.
type Layout struct {
	Code Code
	Head Head
	Runs *Runs // nil if there is no loop

	// Reach is how many bytes of a path as written can bear on its verdict, or 0 for all.
	Reach uint32

	Dialect     syntax.Dialect
	NoExemption bool // /robots.txt is matched like any other path
	// First is the first strategy that a match may try. Tests raise it, which changes no
	// result, so that any input can reach the slower ones.
	First Strategy
	notes notesKind
}

// Size returns the bytes of memory that l refers to.
func (l *Layout) Size() int { return len(l.Code) + l.Runs.size() }

// AppendLikely appends the places in Code that a match on path, which is not empty, and
// the quoting of its rule are likeliest to read.
func (l *Layout) AppendLikely(places []*byte, path string) []*byte {
	const line = 64
	at := func(offset int) *byte { return unsafe.StringData(string(l.Code[min(offset, len(l.Code)-1):])) }
	h := &l.Head
	if h.Best.IsRule() {
		places = append(places, at(h.Best.Place()))
	}
	if h.Loop == 0 && h.Settles(path) || l.Code == "" {
		return places
	}
	places = append(places, at(int(h.Start)), at(int(h.Start)+line), at(int(h.Start)+2*line))
	if h.Loop != 0 {
		places = append(places, at(int(h.Loop)), at(int(h.Loop)+line), at(int(h.Loop)+2*line))
	}
	return places
}

// MaxLikely bounds what AppendLikely appends.
const MaxLikely = 7

// A Strategy is a way to find the best rule. Package vm tries them in this order,
// and explains them.
type Strategy uint8

const (
	GlanceAsWritten Strategy = iota // not for the google dialect
	Glance
	GlanceAtRuns
	SearchFewLoops
	SearchManyLoops
	ByAutomaton
)

func (c Code) word(at int) uint64 { return word.Load(string(c), at) }

// offset returns the number of 32 bits at the given place.
func (c Code) offset(at int) int { return int(word.Load32(string(c), at)) }
