package compile

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

var le = binary.LittleEndian

// A builder is the scratch memory for one program.
type builder struct {
	decoder   syntax.Decoder
	selection syntax.Selection

	code               []byte
	keys               []key // keys[0] is unused
	tasks              []task
	branches           []program.Branch
	shadows            []program.Shadow
	gates              gates
	runBytes, runCount int
	escapes            bool

	byByte [256]keyID // all zero between states
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// These keep the memory for one huge file from staying in the pool.
const (
	maxPooledText = 4 << 20
	maxPooledCode = 8 << 20
)

// build fills in l from the selection, which was made from text, and gives b back
// to the pool. l refers to neither.
func (b *builder) build(l *program.Layout, text string, d syntax.Dialect) {
	s := &b.selection
	l.Dialect, l.Agent, l.Delay, l.HasDelay = d, s.Agent, s.Delay, s.HasDelay
	b.code, b.shadows = b.code[:0], b.shadows[:0]
	if len(s.Rules) > 0 {
		b.writeStates(l, text, s.Rules)
	}
	b.finishCode(l)
	if len(s.Rules) > 0 {
		if b.runCount > 0 {
			l.SetRuns(b.runCount, b.runBytes, len(b.keys))
		}
		b.setHead(l)
	}
	if len(text) <= maxPooledText && cap(b.code) <= maxPooledCode {
		builders.Put(b)
	}
}

func (b *builder) writeStates(l *program.Layout, text string, rules []syntax.Rule) {
	span := int(rules[len(rules)-1].End - rules[0].Start)
	b.code = slices.Grow(b.code, 2*span)
	b.keys = append(slices.Grow(b.keys[:0], len(rules)+1), key{})
	b.runBytes, b.runCount, b.escapes = 0, 0, false

	b.addRules(text, rules, l.Dialect)
	b.code = le.AppendUint64(b.code, 0) // a word can be loaded at any label
	b.gates = gates{left: min(spareGates+span/bytesPerGate, maxGates)}
	l.Start = uint32(b.buildTree())
	b.code = le.AppendUint64(b.code, 0) // and at any state
	l.Escapes = b.escapes
}

// finishCode adds what no ordinary match reads.
func (b *builder) finishCode(l *program.Layout) {
	l.UsageAt = uint32(len(b.code))
	for i := range b.selection.Usage {
		b.code = program.AppendUsage(b.code, &b.selection.Usage[i])
	}
	l.ShadowsAt = uint32(len(b.code))
	for _, s := range b.shadows {
		b.code = program.AppendShadow(b.code, s)
	}
	l.Code = program.Code(b.code)
}

// view returns the code so far, for use until it is next changed.
func (b *builder) view() string { return word.String(b.code) }
