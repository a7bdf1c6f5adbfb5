// Package guarded is memory for tests of assembly: on Unix, a load or store past its end crashes.
package guarded

import "unsafe"

// Memory ends at the end of a page.
type Memory []byte

// AtEnd returns a copy of text that is followed by so many zeros, and then by the end of m.
// It is valid until the next call.
func (m Memory) AtEnd(text string, zeros int) string {
	at := len(m) - zeros - len(text)
	clear(m[at+copy(m[at:], text):])
	return unsafe.String(&m[min(at, len(m)-1)], len(text))
}
