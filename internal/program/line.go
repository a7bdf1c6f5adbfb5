package program

import (
	"encoding/binary"
	"iter"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

// AppendLine stores a rule's line: two varints, its number and length, then its
// text. Lines stand in file order, so the offset of one is the place in its Rank.
func AppendLine(code []byte, number int, text string) []byte {
	code = binary.AppendUvarint(code, uint64(number))
	code = binary.AppendUvarint(code, uint64(len(text)))
	return append(code, text...)
}

// Rule returns the line number, specificity and text of the rule that has rank r.
func (c Code) Rule(r pattern.Rank) (line, specificity int, text string) {
	line, at := c.uvarint(r.Place())
	n, at := c.uvarint(at)
	return line, r.Specificity(), string(c[at : at+n])
}

// AppendUsage stores a record of Selection.Usage: the length of its key as a
// varint, then its key and value as the text of a line.
func AppendUsage(code []byte, r *syntax.Record) []byte {
	return AppendLine(binary.AppendUvarint(code, uint64(len(r.Key()))), r.Line, r.Key()+r.Value())
}

// EachUsage calls f for each record that AppendUsage stored in l.
func (l *Layout) EachUsage(f func(line int, key, value string)) {
	for at := int(l.UsageAt); at < int(l.ShadowsAt); {
		var keyLen, line, n int
		keyLen, at = l.Code.uvarint(at)
		line, at = l.Code.uvarint(at)
		n, at = l.Code.uvarint(at)
		f(line, string(l.Code[at:at+keyLen]), string(l.Code[at+keyLen:at+n]))
		at += n
	}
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

// A Shadow is a rule that ends at the same action as a better one, which the
// action holds. It can never win, and is kept only so that all matching rules can
// be listed.
type Shadow struct {
	Rule, By pattern.Rank
}

// AppendShadow stores s.
func AppendShadow(code []byte, s Shadow) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(code, uint64(s.Rule)), uint64(s.By))
}

// Shadows yields the Shadows of l.
func (l *Layout) Shadows() iter.Seq[Shadow] {
	return func(yield func(Shadow) bool) {
		for s := string(l.Code[l.ShadowsAt:]); s != ""; s = s[2*word.Size:] {
			if !yield(Shadow{pattern.Rank(word.Load(s, 0)), pattern.Rank(word.Load(s, word.Size))}) {
				return
			}
		}
	}
}
