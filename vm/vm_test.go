package vm

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/normalize"
)

func mustCompile(patterns string) *compile.Program {
	text := "User-agent: *" + strings.ReplaceAll("\n"+patterns, "\n", "\nAllow: /")
	var s syntax.Selection
	s.Reset(syntax.Standard, "a", nil)
	s.Read(text)
	p := compile.Compile(text, s.Rules, syntax.Standard)
	return &p
}

// FuzzStrategies runs the filter, with fuel to spare, and the automaton on the
// same input: a path and then patterns, over a small alphabet.
func FuzzStrategies(f *testing.F) {
	f.Add([]byte("\x00\x01\x00\x05\x00\x01\x07\x02\x00\x01\x04\x07\x02\x00\x02\x06\x07\x03\x01\x02\x00"))
	pieces := []string{"a", "b", "*", "*", "$", "%2F", "\xAF", "\n"}
	f.Fuzz(func(t *testing.T, data []byte) {
		var text strings.Builder
		for _, c := range data {
			text.WriteString(pieces[c%8])
		}
		tail, patterns, _ := strings.Cut(text.String(), "\n")
		p, path := mustCompile(patterns), string(normalize.AppendPath(nil, "/"+strings.ReplaceAll(tail, "*", "a")))

		var found [2][]compile.Rank
		for i := range found {
			m := machine{code: p.Code, path: path, live: make([]thread, 0, len(data)+1), all: &found[i]}
			m.walk(int(p.Start), 0)
			if len(m.live) == 0 {
				return
			}
			if i == 1 {
				new(waiting).run(&m, new(compile.AutomatonBuilder).Build(p), m.live)
			} else if !m.filter(1<<24, false) {
				return
			}
			slices.Sort(found[i])
			found[i] = slices.Compact(found[i])
		}
		if !slices.Equal(found[0], found[1]) {
			t.Fatalf("path %q, program\n%vfilter found %x\nautomaton found %x", path, p, found[0], found[1])
		}
	})
}

// FuzzScan holds scan to its portable twin. The input is the buckets, the text,
// and what is to be added to a Filter that passes the text's start.
func FuzzScan(f *testing.F) {
	f.Add([]byte("\xff/a/path%20of/more/than/sixty-four/bytes#so/that/both/halves/a/pass/\xAF\x80"))
	f.Add([]byte("\x01/a#"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) < 2 {
			return
		}
		buckets, text := data[0], data[1:min(len(data), 80)]
		var filter compile.Filter
		for i, c := range data[1:] {
			table, bucket := &filter[i%len(filter)], byte(1)<<(i/len(filter)%8)
			table.Low[c&15] |= bucket
			table.High[c>>4] |= bucket
		}
		padded := string(slices.Concat(text, bytes.Repeat([]byte{0}, 80)))[:len(text)]
		starts, escapes := scan(&filter, buckets, padded)
		wantStarts, wantEscapes := scanPortable(&filter, buckets, padded)
		if inText := ^uint64(0) >> max(0, blockSize-len(text)); starts&inText != wantStarts || escapes&inText != wantEscapes {
			t.Fatalf("%q: got %x and %x, want %x and %x", text, starts&inText, escapes&inText, wantStarts, wantEscapes)
		}
	})
}
