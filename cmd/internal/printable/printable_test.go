package printable

import (
	"strings"
	"testing"
)

func TestAppend(t *testing.T) {
	for in, want := range map[string]string{
		" ~é\uFFFD": " ~é\uFFFD", "\x1b[2J": `\x1b[2J`, "\t": `\x09`, "\x1f": `\x1f`, "\x7f": `\x7f`, "\xff": `\xff`,
		"\u009b": `\u009b`, "\u202e": `\u202e`, "\u2028": `\u2028`,
	} {
		for n := range 20 { // at each place in a word
			pad := strings.Repeat("a", n)
			if got := String(pad + in + pad[:n/2]); got != pad+want+pad[:n/2] {
				t.Errorf("%q after %d bytes: got %q", in, n, got)
			}
		}
	}
	if got := string(AppendJSON(nil, "\"é\x7f\u009b\"")); got != `"é\u007f\u009b"` {
		t.Errorf("got %s", got)
	}
}
