package octet

import (
	"bytes"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/internal/guarded"
)

// FuzzDecode holds decode to its portable twin, with no more room than it asks for, and
// with the text at each distance from the end of readable memory.
func FuzzDecode(f *testing.F) {
	for _, text := range []string{"", "/a%2Fb*%2a%C3%a9%zz%4", "%", "a#%41", strings.Repeat("*", 70), strings.Repeat("abcdefghijklmno%41", 5), "%4\xff%\xff4%%41"} {
		f.Add([]byte(text))
	}
	from, to := guarded.New(f, 512), guarded.New(f, 1024)
	f.Fuzz(func(t *testing.T, data []byte) {
		data = data[:min(len(data), 300)]
		got, want := to[len(to)-2*len(data)-Slack:], make([]byte, 2*len(data)+Slack)
		for gap := range 36 {
			for _, star := range []byte{Star, Lead} {
				text := from.AtEnd(string(data)+strings.Repeat("4", gap), 0)[:len(data)] // digits tempt an escape to go on
				got, want := got[:decode(got, text, star)], want[:decodePortable(want, text, star)]
				if !bytes.Equal(got, want) {
					t.Fatalf("%q, %d from the end: got %q, want %q", text, gap, got, want)
				}
			}
		}
	})
}
