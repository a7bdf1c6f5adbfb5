package sent

import "github.com/robotsvm/robotsvm/internal/word"

// IsPlain reports whether tail is a path that has no other form, so that it can be
// judged as it is, at a fraction of the cost of Judge. It misses few such tails.
func IsPlain(tail string) bool {
	return tail == "/" || len(tail) > 1 && tail[0] == '/' && tail[1] != '/' && isClean(tail)
}

// isCleanPortable reports whether s has no suspects.
func isCleanPortable(s string) bool {
	last := len(s) - word.Size
	if last < 0 {
		return suspects(word.Padded(s, 0)|word.Lows*'a'<<(len(s)*8))&word.Highs == 0
	}
	found := suspects(word.Load(s, last))
	for i := 0; i < last; i += word.Size - 2 { // words overlap, so that any three bytes in a row are in one
		found |= suspects(word.Load(s, i))
	}
	return found&word.Highs == 0
}

// suspects sets a high bit if w holds a byte that net/http escapes, "/." or "%2e".
// It also does for a few rare bytes that share their bits.
func suspects(w uint64) uint64 {
	const each = word.Lows
	outside := (w - each*'#') | (w + each*(0x80-'{')) | w
	brackets := (w&(each*0x1d) ^ each*0x1c) - each // < > \ ^
	backtick := w&(each*0x1f) - each
	dot := ((w ^ each*'/') | (w>>8 ^ each*'.')) - each
	escapedDot := ((w ^ each*'%') | (w>>8 ^ each*'2') | ((w>>16 | each*0x20) ^ each*'e')) - each
	return outside | brackets | backtick | dot | escapedDot
}
