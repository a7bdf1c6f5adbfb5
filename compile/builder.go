package compile

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

var le = binary.LittleEndian

// A builder is the scratch memory for one program.
type builder struct {
	reader    syntax.Reader
	selection syntax.Selection
	layout    program.Layout // but for its Code and Runs

	code    []byte
	keys    []key // of the plain prefixes, which the Head knows of
	special []key // of the other rules
	looping []key // of the loops that shareLoops made
	longest int   // no pattern is longer
	runs    program.RunBounds

	tasks    []task
	reach    int // the least size of the finished code
	unshared int // a bound on the loops that can crowd a list
	budget   int // past this size the code gets only the forks and loops that it must have, which bounds it

	// For one state.
	sorted          []key
	actions, others []int
	counts          [256]int // all zero between forks
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// These keep the memory for one huge file from staying in the pool.
const (
	maxPooledText = 4 << 20
	maxPooledCode = 8 << 20
)

// newBuilder returns a builder for a crawler and a file of the given size.
func newBuilder(size int, d syntax.Dialect, token string, fallbacks []string) *builder {
	b := builders.Get().(*builder)
	b.selection.Reset(d, token, fallbacks)
	b.layout.Dialect, b.layout.First = d, program.GlanceAsWritten
	if d == syntax.Google {
		b.layout.First = program.Glance
	}
	b.dropRules()
	if want := size + size/2 + listRoom; cap(b.code) < want {
		b.code = make([]byte, 0, want)
	}
	return b
}

func (b *builder) dropRules() {
	b.code, b.keys, b.special, b.looping = b.code[:0], b.keys[:0], b.special[:0], b.looping[:0]
	b.layout.Head, b.longest, b.runs = program.NewHead(pattern.NoRule), usualLine, program.RunBounds{}
}

// takeRules empties the rules of the selection, which is of text, into the code.
func (b *builder) takeRules(text string) {
	s := &b.selection
	if s.Restarted {
		b.dropRules()
	}
	for i := range s.Rules {
		b.addRule(text, &s.Rules[i])
	}
	s.Rules, s.Restarted = s.Rules[:0], false
}

// finish fills in l, and gives b back to the pool. l refers to neither b nor the text, which was of the given size.
func (b *builder) finish(l *program.Layout, size int) {
	if len(b.code) > 0 {
		b.budget = len(b.code) + 2*size + listRoom
		b.writeStates(&b.layout.Head)
	}
	l.Head, l.Dialect, l.First = b.layout.Head, b.layout.Dialect, b.layout.First
	b.code = l.SetCode(b.code, &b.selection)
	l.SetReach(b.runs, b.longest, len(b.keys))
	if size <= maxPooledText && cap(b.code) <= maxPooledCode {
		builders.Put(b)
	}
}

// extend adds n bytes to the code, and returns them as they happen to be.
func (b *builder) extend(n int) []byte {
	at := len(b.code)
	if cap(b.code)-at < n {
		b.code = slices.Grow(b.code, at+n) // append would grow by a quarter, and copy far more
	}
	b.code = b.code[:at+n]
	return b.code[at:]
}

// view returns the code so far, for use until it is next changed.
func (b *builder) view() program.Code { return program.Code(word.String(b.code)) }
