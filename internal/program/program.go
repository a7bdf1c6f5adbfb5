// Package program is the layout of a compiled robots.txt program, which package
// compile writes and package vm reads: a byte-level NFA in one string.
//
// The NFA is a tree. Patterns share their prefixes, and each state first matches
// a literal label and then offers any of: an accept, an accept at the end of the
// path ('$'), a loop ('*'), and a branch on the next byte. A run is the literal
// text from a loop to an accept or to the next loop. docs/design.md explains the
// choices.
package program

import (
	"time"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// MaxSize is the size of the largest file whose Code is sure to fit the 31-bit
// offsets that link it.
const MaxSize = 64 << 20

// A Program is a Layout that only this module can look into. Package compile
// aliases it, so its exported methods are public too.
type Program struct{ layout Layout }

// Open returns the layout of p.
func Open(p *Program) *Layout { return &p.layout }

// Refusing returns the program for rules that are not known. It allows only /robots.txt.
func Refusing() Program { return Program{Layout{Head: Head{Best: pattern.Refused}}} }

// A Layout is what a Program holds. The zero Layout has no rules. What an
// ordinary match reads comes first, in 64 bytes.
type Layout struct {
	Code    Code
	Head    Head
	Start   uint32 // the first state, or 0 if there is none
	Dialect syntax.Dialect
	Escapes bool // a label may hold '%' or octet.Lead; not kept for the google dialect
	Route   Route

	Runs               *Runs  // nil if there is no loop
	UsageAt, ShadowsAt uint32 // in Code
	NoExemption        bool   // /robots.txt is matched like any other path

	// What the syntax.Selection found beside the rules.
	HasDelay bool
	Delay    time.Duration
	Agent    string
}

// Size returns the bytes of memory that l refers to.
func (l *Layout) Size() int { return len(l.Code) + l.Runs.size() }

// Touch loads the parts of Code that a match is likeliest to read: the first states,
// and the first lines, which their labels point into. It returns a sum of no meaning.
func (l *Layout) Touch() byte {
	const line = 64
	c, start, last := l.Code, int(l.Start), len(l.Code)-1
	if last < 0 {
		return 0
	}
	return c[0] + c[min(line, last)] + c[min(2*line, last)] + c[start] + c[min(start+line, last)] + c[min(start+2*line, last)]
}

// A Route keeps matches from the faster strategies, so that any input can test
// the slower ones. It changes no result. Compiling leaves it zero.
type Route struct {
	First    Strategy // the first that a match may try
	Portable bool     // the search uses no assembly
}

// Tries reports whether a match may try s.
func (r Route) Tries(s Strategy) bool { return r.First <= s }

// A Strategy is a way to find the best rule. Package vm tries them in this order,
// and explains them.
type Strategy uint8

const (
	ByHead Strategy = iota
	SearchAsWritten
	SearchOnStack
	SearchInPool
	ByAutomaton
)
