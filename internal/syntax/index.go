package syntax

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

// An index is a file's text with sets of its bytes, found 64 at a time in the manner of
// simdjson. With them a reader gets from line to line without looking at what is between.
type index struct {
	Decoder
	padded string // the text
	end    int    // of the text proper
	blocks []block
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

// read indexes body, for a reader that looks for the names with the given initials.
func (x *index) read(body []byte, d Dialect, names *initials) {
	x.end = len(x.Decode(body, d))
	x.buf = append(x.buf, padding...)
	x.padded = word.String(x.buf)
	n := x.end/blockSize + 1
	x.blocks = slices.Grow(x.blocks[:0], n)[:n]
	markBlocks(x.blocks, x.padded, names)
}

// mayName reports whether the line that starts text, which is padded, may be a User-agent
// line with a name that has one of the initials. No spelling of that key starts as another
// does, or has under nine bytes; so after a colon at 10 and a space, any name starts at 12.
func mayName(text string, names *initials) bool {
	switch c := text[0]; {
	case isEmptyLine(c), c|0x20 == 'a', c|0x20 == 'd', c|0x20 == 's':
		return false
	}
	return text[10] != ':' || text[11] != ' ' || int8(text[12]) <= ' ' || names[text[12]&15]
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

// nextLine returns the start of the line after the one that holds pos, which is at most x.end.
func (x *index) nextLine(pos int) int {
	for {
		if ends := x.blocks[uint(pos)/blockSize].ends >> (uint(pos) % blockSize); ends != 0 {
			return pos + bits.TrailingZeros64(ends) + 1
		}
		pos = pos | (blockSize - 1) + 1
	}
}

// skipToName moves s, which has read a line, on to the next that mayName.
func (x *index) skipToName(s *Scanner) {
	from := uint(s.Pos - 1)
	line, ahead := s.Line-1, ^uint64(0)<<(from%blockSize)
	for k := int(from / blockSize); k < len(x.blocks); k, ahead = k+1, ^uint64(0) {
		b := &x.blocks[k]
		if leads := b.leads & ahead; leads != 0 {
			s.Pos, s.Line = k*blockSize+bits.TrailingZeros64(leads)+1, line+bits.OnesCount64(b.ends&ahead&(leads^(leads-1)))
			return
		}
		line += bits.OnesCount64(b.ends & ahead)
	}
	s.Pos = len(s.text)
}
