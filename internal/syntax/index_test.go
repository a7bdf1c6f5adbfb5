package syntax

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/robotsvm/robotsvm/internal/guarded"
)

// FuzzMarks holds markBlocks to its portable twin. An input byte is itself, or stands for a piece of a line.
func FuzzMarks(f *testing.F) {
	pieces := []string{"\n", "\r", "\r\n", "\nUser-agent: ", "\nuser-agent:", "\nDisallow: ", "\nallow", "\nSitemap", "\n#", " ", "*", "e", "E", "\x7f", ":", "\xe1"}
	for i := range 100 {
		seed := make([]byte, i)
		rand.NewChaCha8([32]byte{byte(i)}).Read(seed)
		f.Add(seed)
	}
	memory := guarded.New(f, 8192)
	f.Fuzz(func(t *testing.T, data []byte) {
		set := len(data) * 659
		var text string
		for i, c := range data[:min(len(data), 300)] {
			if i%3 == 2 {
				text += string([]byte{c})
			} else {
				text += pieces[c%16]
			}
		}
		var names initials
		for i := range names {
			names[i] = set>>i&1 != 0
		}
		padded, n := memory.AtEnd(text+string(padding), 0), len(text)/blockSize+1
		got, want := make([]block, n), make([]block, n)
		markBlocks(got, padded, &names)
		markBlocksPortable(want, padded, &names)
		if got[n-1].ends &= 2<<(len(text)%blockSize) - 1; !slices.Equal(got, want) {
			t.Fatalf("%q, initials %b: got %x, want %x", text, set, got, want)
		}
	})
}
