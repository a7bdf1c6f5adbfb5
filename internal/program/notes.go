package program

// The notes are what a syntax.Selection finds beside the rules. No match reads them.

import (
	"time"

	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A notesKind spares most programs from storing their notes.
type notesKind uint8

const (
	noGroup notesKind = iota
	onlyWildcard
	// The Code ends in the delay or -1 (8 bytes), the agent, for each usage record its
	// line, key and value, and the offset of all this. Texts follow their length.
	stored
)

// SetCode sets l.Code to a copy of code with the notes of s, which it first appends to code.
func (l *Layout) SetCode(code []byte, s *syntax.Selection) []byte {
	switch bare := !s.HasDelay && len(s.Usage) == 0; {
	case bare && s.Agent == "":
	case bare && s.Agent == syntax.Wildcard:
		l.notes = onlyWildcard
	default:
		l.notes, code = stored, appendNotes(code, s)
	}
	l.Code = Code(code)
	return code
}

func appendNotes(code []byte, s *syntax.Selection) []byte {
	start, delay := len(code), s.Delay
	if !s.HasDelay {
		delay = -1
	}
	code = appendText(le.AppendUint64(code, uint64(delay)), s.Agent)
	for i := range s.Usage {
		r := &s.Usage[i]
		code = appendText(appendText(le.AppendUint32(code, uint32(r.Line)), r.Key()), r.Value())
	}
	return le.AppendUint32(code, uint32(start))
}

func appendText(code []byte, text string) []byte {
	return append(le.AppendUint32(code, uint32(len(text))), text...)
}

func (c Code) cutText() (text string, rest Code) {
	end := LinkSize + c.offset(0)
	return string(c[LinkSize:end]), c[end:]
}

func (l *Layout) storedNotes() Code {
	end := len(l.Code) - LinkSize
	return l.Code[l.Code.offset(end):end]
}

// Agent returns the Selection's Agent.
func (l *Layout) Agent() (agent string) {
	switch l.notes {
	case onlyWildcard:
		agent = syntax.Wildcard
	case stored:
		agent, _ = l.storedNotes()[word.Size:].cutText()
	}
	return agent
}

// Delay returns the Selection's Delay, if it had one.
func (l *Layout) Delay() (_ time.Duration, ok bool) {
	if l.notes != stored {
		return 0, false
	}
	delay := time.Duration(l.storedNotes().word(0))
	return max(delay, 0), delay >= 0
}

// EachUsage calls f for each of the Selection's Usage records.
func (l *Layout) EachUsage(f func(line int, key, value string)) {
	if l.notes != stored {
		return
	}
	for _, c := l.storedNotes()[word.Size:].cutText(); c != ""; {
		key, rest := c[LinkSize:].cutText()
		value, rest := rest.cutText()
		f(c.offset(0), key, value)
		c = rest
	}
}
