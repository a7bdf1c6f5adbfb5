package program

import "github.com/robotsvm/robotsvm/internal/octet"

// The google dialect writes a byte outside ASCII as three, %80 to %FF. With a node
// for each, an Automaton would be three times as large as its file accounts for.
// So it reads such an escape as one symbol, the byte itself, in runs and in paths
// alike. Escapes cannot overlap, so both are cut the same way, except where a run
// starts or ends inside an escape of the path:
//
//   - A run may start with the last digits of one. So the digits, as two
//     symbols, count among the suffixes of an escape.
//   - A run may be the first digit alone. That is one step from the root.
//   - A run may end in a Stub. The Automaton finds the text before it, and the
//     machine looks at what follows in the path.

// Fold returns the symbol that starts text, and the number of its bytes.
func Fold(text string) (symbol byte, n int) {
	// A pattern's escapes are in upper case.
	if c, ok := octet.Unescape(text); ok && c >= 0x80 && text[1] < 'a' && text[2] < 'a' {
		return c, escapeLen
	}
	if text[0] >= 0x80 {
		return 0, 1 // no run holds a raw byte outside ASCII, or a NUL
	}
	return text[0], 1
}

const escapeLen = len("%FF")

// A Stub is the start of a folded escape: 1 for "%", and 2 to 9 for "%8" to "%F".
// Zero is none.
type Stub uint32

// Stubs is the number of values of a Stub.
const Stubs = 10

// FinalStub returns the Stub that ends text, which is not empty.
func FinalStub(text string) Stub {
	switch c := text[len(text)-1]; {
	case c == '%':
		return 1
	case len(text) < 2 || text[len(text)-2] != '%':
	case c == '8' || c == '9':
		return Stub(c-'8') + 2
	case 'A' <= c && c <= 'F':
		return Stub(c-'A') + 4
	}
	return 0
}

// Len returns the number of bytes of s.
func (s Stub) Len() int { return int(min(s, 2)) }
