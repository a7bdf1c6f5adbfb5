package compile

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/normalize"
	"github.com/robotsvm/robotsvm/syntax"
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
func (b *builder) view() Code { return Code(unsafe.String(unsafe.SliceData(b.code), len(b.code))) }

// A key is a pattern in normal form on its way down the tree. What is left of it
// is code[pos:end], which does not end in a star.
type key struct {
	rank     Rank
	pos, end int32
	stop     int32 // the next star, or end
	next     keyID // in the list that the key is on
	anchored bool
}

// A keyID indexes builder.keys, and stands for the list that starts there. Zero is the empty list.
type keyID int32

var (
	notPlain      = word.NewSet("%*")
	percentOrLead = word.NewSet("%" + string(normalize.Lead))
	star          = word.NewSet("*")
)

// addRules stores the lines of rules, and makes a key for each pattern.
func (b *builder) addRules(text string, rules []syntax.Rule, d syntax.Dialect) {
	for i := range rules {
		r := &rules[i]
		lineAt := len(b.code)
		b.code = appendLine(b.code, int(r.Line), text[r.Start:r.End])
		allow, pattern := r.Allow, text[r.Pattern:r.End]
		if d == syntax.Google {
			b.addGoogle(pattern, allow, lineAt)
			continue
		}
		pos := len(b.code) - len(pattern)
		pattern, anchored := strings.CutSuffix(pattern, "$")
		end := pos + len(pattern)
		stop := notPlain.Index(pattern)
		if stop == len(pattern) {
			b.addKey(pos, end, end, anchored, newRank(len(pattern), allow, lineAt))
			continue
		}
		specificity := len(pattern) - strings.Count(pattern[stop:], string(normalize.Star))
		if strings.IndexByte(pattern[stop:], '%') >= 0 {
			pos = len(b.code)
			b.code, specificity = normalize.AppendPattern(b.code, pattern)
			end = len(b.code)
			b.escapes = b.escapes || percentOrLead.Index(string(b.view()[pos:])) < end-pos
		}
		b.addWildKey(pos, end, anchored, newRank(specificity, allow, lineAt))
	}
}

// addGoogle makes the keys of a pattern whose line was just stored.
func (b *builder) addGoogle(pattern string, allow bool, lineAt int) {
	pos := len(b.code)
	b.code = normalize.AppendGooglePattern(b.code, pattern)
	if string(b.view()[pos:]) == pattern {
		b.code, pos = b.code[:pos], pos-len(pattern)
	}
	pattern = string(b.view()[pos:])
	body, anchored := strings.CutSuffix(pattern, "$")
	b.addWildKey(pos, pos+len(body), anchored, newRank(cmp.Or(len(pattern), emptyPattern), allow, lineAt))

	// To allow a directory's index page is to allow the directory itself.
	if slash := strings.LastIndexByte(pattern, '/'); allow && slash >= 0 && strings.HasPrefix(pattern[slash:], "/index.htm") {
		b.addWildKey(pos, pos+slash+1, true, newRank(slash+len("/$"), allow, lineAt))
	}
}

// addWildKey adds the key code[pos:end], which may hold stars. Final ones are
// dropped, and the anchor with them: neither changes what matches.
func (b *builder) addWildKey(pos, end int, anchored bool, rank Rank) {
	for end > pos && b.code[end-1] == normalize.Star {
		end--
		anchored = false
	}
	b.addKey(pos, b.nextStar(pos, end), end, anchored, rank)
}

func (b *builder) addKey(pos, stop, end int, anchored bool, rank Rank) {
	b.keys = append(b.keys, key{})
	k := &b.keys[len(b.keys)-1] // filled in place: copying a literal stalls on its narrow stores
	k.rank, k.anchored, k.next = rank, anchored, keyID(len(b.keys)-2)
	k.pos, k.stop, k.end = int32(pos), int32(stop), int32(end)
}

// nextStar returns the offset of the first star in code[pos:end], or end.
func (b *builder) nextStar(pos, end int) int {
	return pos + star.Index(string(b.view()[pos:end]))
}
