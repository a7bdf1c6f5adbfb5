package compile

// Reading a file is mostly storing rules, and nearly all are usual ones: "Allow:" or
// "Disallow:", perhaps a space, a value of plain ASCII without escapes, and a line end.
// Assembly takes those from the text to the code in one step. Its portable twin is the
// general way, syntax.Scanner and then addRule, and FuzzUsual holds the two together.

import (
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

// usualLine bounds the line of a usual rule, and usualRoom what storing one may write.
const (
	usualLine = syntax.Padding
	usualRoom = usualLine + 8
)

// A usual is what storeUsual works on.
type usual struct {
	text          *byte // that has usualLine bytes of padding and more
	pos, end      int   // of the next line, and of the text
	line          int   // the number of the last
	start         byte  // with which a value may start, beside '/'
	settled       *[2]uint64
	runCount      int
	runBytes      int
	code          *[]byte
	keys, special *[]key
}

// addUsual takes the next lines of the reader, which is in a group of the crawler's, for
// as long as they are usual rules or change nothing.
func (b *builder) addUsual() {
	r, before := &b.reader, len(b.code)
	var u usual
	u.text, u.end, u.start = unsafe.StringData(r.Text()), len(r.Text()), '/'
	u.settled, u.code, u.keys, u.special = &b.layout.Head.Settled, &b.code, &b.keys, &b.special
	if b.layout.Dialect == syntax.Standard {
		u.start = '*'
	}
	for more := true; more; more = r.SkipLine(len(b.code) == before) {
		u.pos, u.line = r.Pos, r.Line
		storeUsual(&u)
		r.Pos, r.Line = u.pos, u.line
	}
	if len(b.code) > before {
		b.runs.Add(u.runCount, u.runBytes)
		b.selection.PassRules()
	}
}
