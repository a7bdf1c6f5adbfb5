package compile

import (
	"encoding/binary"
	"iter"

	"github.com/robotsvm/robotsvm/internal/word"
)

// A Rank identifies a rule, and orders rules so that the greatest wins: by
// specificity plus one (31 bits), then Allow (1), then the complement of the
// offset of its line in Code (32), where lines stand in file order. Zero is no rule.
type Rank uint64

// emptyPattern stands for the specificity of Google's empty pattern, which ranks
// below all others and never disallows.
const emptyPattern = -1

func newRank(specificity int, allow bool, lineAt int) Rank {
	r := Rank(specificity+1)<<33 | Rank(^uint32(lineAt))
	if allow {
		r |= 1 << 32
	}
	return r
}

// Specificity returns the rule's specificity.
func (r Rank) Specificity() int { return max(int(r>>33)-1, 0) }

// IsAllow reports whether the rule is an Allow line.
func (r Rank) IsAllow() bool { return r>>32&1 != 0 }

// Allows returns the verdict if r wins: true for an Allow line, for no rule, and
// for the empty pattern.
func (r Rank) Allows() bool { return r>>32 == 0 || r.IsAllow() }

// appendLine stores a rule's line: two varints, its number and length, then its text.
func appendLine(code []byte, number int, text string) []byte {
	code = binary.AppendUvarint(code, uint64(number))
	code = binary.AppendUvarint(code, uint64(len(text)))
	return append(code, text...)
}

// Rule returns the line number and text of the rule that has rank r.
func (c Code) Rule(r Rank) (line int, text string) {
	line, at := c.uvarint(int(^uint32(r)))
	n, at := c.uvarint(at)
	return line, string(c[at : at+n])
}

func (c Code) uvarint(at int) (v, next int) {
	for shift := 0; ; shift += 7 {
		b := c[at]
		v |= int(b&0x7F) << (shift & 31)
		at++
		if b < 0x80 {
			return v, at
		}
	}
}

// A shadow is a rule that ends at the same action as a better one. It can never
// win, and is kept only so that all matching rules can be listed.
type shadow struct {
	rule, by Rank
}

const shadowSize = 16

// Shadowed yields each rule that matches exactly when a better rule does, and
// that better rule, which an action of p holds.
func (p *Program) Shadowed() iter.Seq2[Rank, Rank] {
	return func(yield func(rule, by Rank) bool) {
		for s := string(p.Code[p.shadowedAt:]); len(s) >= shadowSize; s = s[shadowSize:] {
			if !yield(Rank(word.Load(s, 0)), Rank(word.Load(s, shadowSize/2))) {
				return
			}
		}
	}
}
