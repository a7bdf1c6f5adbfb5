package program

import (
	"encoding/binary"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/word"
)

var le = binary.LittleEndian

// The actions. One stands at the end of every label and run, and its first byte says which.
const (
	Accept      = octet.Lead // see AppendAccept; what follows tells it from the start of an octet
	AcceptAtEnd = '$'        // an Accept follows; any other '$' is literal
	Star        = octet.Star // a loop, whose one run follows
	SharedStar  = '+'        // a Loop, which many runs share; in a pattern it is literal
)

// A rule is stored as its line, which a verdict must be able to quote. The line ends
// in the pattern, so with an Accept after it, that is code as it stands:
//
//	Disallow: /a*.pdf$ # extra strength line    1 byte each; line has 2 if extra says so
//
// The strength is the high half of the Rank, and extra is by how much the line is
// longer than half of that. If the numbers do not fit, or the normal form of the
// pattern must stand between line and Accept, the Accept is long:
//
//	# isLong strength line start length         1, 1, and 4 bytes each
//
// Rules stand in file order, so the offset of an Accept is the place in its Rank.
const (
	MinAccept  = 4    // bytes
	hasFarLine = 0x20 // above any extra
	isLong     = 0x40 // and below octet.TrailBit
)

// AppendAccept appends the Accept for the line code[start:end].
func AppendAccept(code []byte, start, end, line int, strength uint32) []byte {
	if extra := uint(end-start) - uint(strength>>1); end == len(code) && extra < hasFarLine && strength < 1<<8 && line < 1<<16 {
		if line < 1<<8 {
			return append(code, Accept, byte(extra), byte(strength), byte(line))
		}
		return append(code, Accept, byte(extra|hasFarLine), byte(strength), byte(line), byte(line>>8))
	}
	code = append(code, Accept, isLong)
	for _, n := range [...]uint32{strength, uint32(line), uint32(start), uint32(end - start)} {
		code = le.AppendUint32(code, n)
	}
	return code
}

// ShortRank returns the rule of the short Accept at pc, if that is what stands there.
func (c Code) ShortRank(pc int) (_ pattern.Rank, ok bool) {
	w := word.Load32(string(c), pc)
	return pattern.RankAt(w>>16&0xFF, pc), uint16(w)&^((isLong-1)<<8) == Accept
}

// Rank returns the rule of the Accept at pc.
func (c Code) Rank(pc int) pattern.Rank {
	w := c.word(pc)
	strength := uint32(w >> 16)
	if w&(isLong<<8) == 0 {
		strength &= 0xFF
	}
	return pattern.RankAt(strength, pc)
}

// Rule returns the line number, specificity and text of the rule that has rank r.
func (c Code) Rule(r pattern.Rank) (line, specificity int, text string) {
	pc := r.Place()
	w := c.word(pc)
	if extra := int(byte(w >> 8)); extra != isLong {
		line = int(w>>24) & (0xFF | extra/hasFarLine*0xFF00)
		return line, r.Specificity(), string(c[pc-extra%hasFarLine-int(byte(w>>16)>>1) : pc])
	}
	return c.offset(pc + 6), r.Specificity(), string(c[c.offset(pc+10):][:c.offset(pc+14)])
}

// Literal returns the text of a pattern from pc to the next action. A word can be loaded anywhere in that.
func (c Code) Literal(pc int) string {
	for end := pc; ; {
		w := c.word(end)
		found := word.Zeros(w^word.Lows*Star) | word.Zeros(w^word.Lows*octet.Lead)
		switch end += word.First(found); {
		case found == 0:
		case c[end] == Star:
			return string(c[pc:end])
		case c[end+1] >= octet.TrailBit:
			end += 2
		case end > pc && c[end-1] == AcceptAtEnd:
			return string(c[pc : end-1])
		default:
			return string(c[pc:end])
		}
	}
}

// PastStars returns where the pattern goes on after the Star at pc and any that repeat
// it. If it ends there, next is its Accept: final stars change nothing, and undo a '$'.
func (c Code) PastStars(pc int) (next int, ends bool) {
	for c[pc] == Star {
		pc++
	}
	end := pc
	if c[end] == AcceptAtEnd {
		end++
	}
	if c[end] == Accept && c[end+1] < octet.TrailBit {
		return end, true
	}
	return pc, false
}

// Resolve returns the action that the one at pc comes to, and whether that is a loop.
func (c Code) Resolve(pc int) (_ int, isLoop bool) {
	if c[pc] != Star {
		return pc, c[pc] == SharedStar
	}
	if accept, ends := c.PastStars(pc); ends {
		return accept, false
	}
	return pc, true
}
