package compile

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

var le = binary.LittleEndian

// Compile returns the program for rules, which a syntax.Selection gathered from
// the text of a file of at most MaxSize bytes. It retains neither. Time and
// memory are linear in the rules' text.
func Compile(text string, rules []syntax.Rule, d syntax.Dialect) Program {
	if len(rules) == 0 {
		return Program{}
	}
	b := builders.Get().(*builder)
	b.code = slices.Grow(b.code[:0], 2*int(rules[len(rules)-1].End-rules[0].Start))
	b.keys, b.shadows = append(slices.Grow(b.keys[:0], len(rules)+1), key{}), b.shadows[:0]
	b.runBytes, b.runCount, b.escapes = 0, 0, false

	b.addRules(text, rules, d)
	b.code = le.AppendUint64(b.code, 0) // a word can be loaded at any label
	b.filters = filters{left: min(spareFilters+len(b.code)/bytesPerFilter, maxFilters)}
	start := b.buildTree()
	b.code = le.AppendUint64(b.code, 0) // and at any state

	p := Program{Start: uint32(start), runBytes: uint32(b.runBytes), runCount: uint32(b.runCount), shadowedAt: uint32(len(b.code)), Escapes: b.escapes}
	if b.runCount > 0 {
		// Beside a node for each byte, it makes a wait for each run and visits all states.
		p.Work = uint32(b.runBytes + 4*b.runCount + 2*len(b.keys))
	}
	for _, s := range b.shadows {
		b.code = le.AppendUint64(le.AppendUint64(b.code, uint64(s.rule)), uint64(s.by))
	}
	p.Code = Code(b.code)
	b.setHead(&p)
	if cap(b.code) <= maxPooledCode {
		builders.Put(b)
	}
	if p.Work > MaxWorkPerMatch {
		p.Automaton = keepAutomaton(&p)
	}
	return p
}

// A builder is the scratch memory of Compile.
type builder struct {
	code               []byte
	keys               []key // keys[0] is unused
	tasks              []task
	branches           []branch
	shadows            []shadow
	filters            filters
	runBytes, runCount int
	escapes            bool

	byByte [256]keyID // all zero between states
}

// maxPooledCode keeps the memory for one huge file from staying in the pool.
const maxPooledCode = 8 << 20

var builders = sync.Pool{New: func() any { return new(builder) }}

// view returns the code so far, for use until it is next changed.
func (b *builder) view() string { return word.String(b.code) }
