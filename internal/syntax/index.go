package syntax

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

// An index is a file's text with sets of its bytes, found 64 at a time in the manner of
// simdjson. With them a reader skips many lines without looking at any.
type index struct {
	Decoder
	padded string // the text
	names  initials

	// The blocks start where the first skip does, since many files need none.
	blocks []block
	from   int
}

// A block holds the sets for 64 bytes.
type block struct {
	ends  uint64 // the last byte of each line end
	leads uint64 // the ends before the lines that mayName
}

const blockSize = 64

// Padding is the number of line feeds that follow the text. As empty lines they change
// nothing, and they let vectors be loaded from any line.
const Padding = 2 * blockSize

var padding = slices.Repeat([]byte{'\n'}, Padding+len("\r\n"))

// initials is the set of the low nibbles, which ignore letter case, with which some names start.
type initials [16]bool

func (set *initials) add(name string) { set[name[0]&15] = true }

// read returns the text of body, which is yet to be marked.
func (x *index) read(body []byte, d Dialect) string {
	n := len(x.Decode(body, d))
	x.buf = append(x.buf, padding...)
	x.padded, x.blocks = word.String(x.buf), x.blocks[:0]
	return x.padded[:n]
}

// mayName reports whether the line that starts text, which is padded, may be a User-agent
// line with a name that has one of the initials. No spelling of that key starts as another does.
func mayName(text string, names *initials) bool {
	if c := text[0]; isEmptyLine(c) || c|0x20 == 'a' || c|0x20 == 'd' || c|0x20 == 's' {
		return false
	}
	return !hasUsualName(text) || names[text[nameAt]&15]
}

const nameAt = len("User-agent: ")

// hasUsualName reports whether any name in the line starts at nameAt. No spelling of the key
// has under nine bytes, so that is so if a colon and a space stand before it.
func hasUsualName(text string) bool {
	return text[nameAt-2] == ':' && text[nameAt-1] == ' ' && int8(text[nameAt]) > ' '
}

// markBlocksPortable is markBlocks in Go. It leaves out the padding but for its first byte.
func markBlocksPortable(blocks []block, text string, names *initials) {
	clear(blocks)
	for end := lineEnd.Index(text); end <= len(text)-len(padding); end += 1 + lineEnd.Index(text[end+1:]) {
		if b, bit := &blocks[end/blockSize], uint64(1)<<(end%blockSize); !strings.HasPrefix(text[end:], "\r\n") {
			if b.ends |= bit; mayName(text[end+1:], names) {
				b.leads |= bit
			}
		}
	}
}

// mark makes the blocks, unless there are some, for the text of s from pos on.
func (x *index) mark(s *Scanner, pos int) {
	if len(x.blocks) == 0 {
		n := (len(s.text)-pos)/blockSize + 1
		x.from, x.blocks = pos, slices.Grow(x.blocks, n)[:n]
		markBlocks(x.blocks, x.padded[pos:], &x.names)
	}
}

// skipComments moves s over the lines that start with '#'.
func (x *index) skipComments(s *Scanner) {
	for ; x.padded[s.Pos] == '#'; s.Line++ {
		x.mark(s, s.Pos)
		at := uint(s.Pos - x.from)
		for x.blocks[at/blockSize].ends>>(at%blockSize) == 0 {
			at += blockSize - at%blockSize
		}
		s.Pos = x.from + int(at) + bits.TrailingZeros64(x.blocks[at/blockSize].ends>>(at%blockSize)) + 1
	}
}

// skipToName moves s, which has read a line, on to the next that may have one of names.
func (x *index) skipToName(s *Scanner, names []string) {
	x.mark(s, s.Pos-1)
	from := uint(s.Pos - 1 - x.from)
	line, ahead := s.Line-1, ^uint64(0)<<(from%blockSize)
	for k := int(from / blockSize); k < len(x.blocks); k, ahead = k+1, ^uint64(0) {
		b := &x.blocks[k]
		for leads := b.leads & ahead; leads != 0; leads &= leads - 1 {
			if pos := x.from + k*blockSize + bits.TrailingZeros64(leads) + 1; !namesOther(x.padded[pos:], names) {
				s.Pos, s.Line = pos, line+bits.OnesCount64(b.ends&ahead&(leads^(leads-1)))
				return
			}
		}
		line += bits.OnesCount64(b.ends & ahead)
	}
	s.Pos = len(s.text)
}

// namesOther is a second look at a line that mayName: at two whole bytes of the name.
func namesOther(text string, names []string) bool {
	const caseBit = 0x20
	for _, name := range names {
		if (text[nameAt]^name[0])&^caseBit == 0 && (len(name) == 1 || (text[nameAt+1]^name[1])&^caseBit == 0) {
			return false
		}
	}
	return hasUsualName(text)
}
