package word

import "strings"

// A Cursor remembers where one byte value next occurs in a text that is read
// front to back, so that asking about every line costs one search for each
// occurrence and not one for each line. The zero Cursor is ready for use.
type Cursor struct {
	past int // one more than the last answer
}

// Next returns the index of the first c in text at or after from, or
// len(text). Calls must pass the same text and c, and from must not decrease.
func (k *Cursor) Next(text string, c byte, from int) int {
	if k.past <= from {
		k.search(text, c, from)
	}
	return k.past - 1
}

//go:noinline
func (k *Cursor) search(text string, c byte, from int) {
	k.past = len(text) + 1
	if i := strings.IndexByte(text[from:], c); i >= 0 {
		k.past = from + i + 1
	}
}
