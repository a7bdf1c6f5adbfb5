package vm

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/normalize"
)

// addRandomSeeds adds n seeds, of 2 to n+1 bytes.
func addRandomSeeds(f *testing.F, n int) {
	for i := range n {
		seed := make([]byte, i+2)
		rand.NewChaCha8([32]byte{byte(i)}).Read(seed)
		f.Add(seed)
	}
}

// FuzzStrategies holds the search, with all the fuel that it needs, to the
// automaton. The input spells patterns and then a path, over a small alphabet.
// Every pattern follows a star, so every input reaches both.
func FuzzStrategies(f *testing.F) {
	addRandomSeeds(f, 250)
	alphabets := [][]string{
		{"a", "b", "a", "*", "$", "%2F", "\xAF", "\n"},
		{"%", "C", "3", "*", "$", "%C3", "\xC3", "\n"}, // escapes that Google's stars can cut
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Concat(data[:min(len(data), 400)], []byte{0})
		dialect, alphabet := []normalize.Dialect{normalize.Standard, normalize.Google}[data[0]%2], alphabets[data[0]/2%2]
		var halves [2]strings.Builder
		for i, c := range data[1:] {
			halves[2*i/len(data)].WriteString(alphabet[c%8])
		}
		prog := mustCompile(t, strings.ReplaceAll("Allow: /*!\n"+halves[0].String(), "\n", "\nAllow: /*"), dialect)
		p := program.Open(&prog)
		target := "/" + strings.NewReplacer("*", "", "$", "", "\n", alphabet[5]).Replace(halves[1].String())
		path := string(normalize.AppendPath(nil, target, dialect))

		var want []pattern.Rank
		byAutomaton(p, path, job{all: &want})
		for _, portable := range []bool{false, true} {
			var got []pattern.Rank
			m := new(scratch).start(p, path, job{all: &got})
			m.fuel, m.portable = 1<<30, portable
			if stop := m.search(); stop != finished || !slices.Equal(asSet(got), asSet(want)) {
				t.Fatalf("path %q, program\n%vsearch (portable %v, stop %d) found %x\nautomaton found %x", path, prog, portable, stop, got, want)
			}
		}
	})
}

func asSet(ranks []pattern.Rank) []pattern.Rank {
	return slices.Compact(slices.Sorted(slices.Values(ranks)))
}

// FuzzGate holds passGateVector to its portable twin. The input is the buckets, the text,
// and what is to be added to a Gate that passes the text's start.
func FuzzGate(f *testing.F) {
	f.Add([]byte("\xff/a/path%20of/more/than/sixty-four/bytes#so/that/both/halves/a/pass/\xAF\x80"))
	f.Add([]byte("\x01/a#"))
	addRandomSeeds(f, 100)
	if !canVector(strings.Repeat("a", 2*windowSize)) {
		f.Skip("there is no vector routine for this processor")
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) < 2 {
			return
		}
		buckets, text := data[0], data[1:min(len(data), 80)]
		var gate program.Gate
		for i, c := range data[1:] {
			table, bucket := &gate[i%len(gate)], byte(1)<<(i/len(gate)%8)
			table.Low[c&15] |= bucket
			table.High[c>>4] |= bucket
		}
		padded := string(slices.Concat(text, bytes.Repeat([]byte{0}, 80)))[:len(text)]
		starts, escapes := passGateVector(&gate, buckets, padded)
		wantStarts, wantEscapes := passGate(&gate, buckets, padded)
		if inText := ^uint64(0) >> max(0, windowSize-len(text)); starts&inText != wantStarts || escapes&inText != wantEscapes {
			t.Fatalf("%q: got %x and %x, want %x and %x", text, starts&inText, escapes&inText, wantStarts, wantEscapes)
		}
	})
}
