package vm

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/internal/guarded"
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

		var got, want []pattern.Rank
		m, s := started(p, path, p.Runs.Count(), &got)
		m.fuel = 1 << 30
		byAutomaton(p, path, s, &want)
		if finished := m.search(&p.Head, s.starts); !finished || !slices.Equal(asSet(got), asSet(want)) {
			t.Fatalf("path %q, program\n%vsearch (finished %v) found %x\nautomaton found %x", path, prog, finished, got, want)
		}
	})
}

func asSet(ranks []pattern.Rank) []pattern.Rank {
	return slices.Compact(slices.Sorted(slices.Values(ranks)))
}

// FuzzGlance holds glance to its portable twin. The input spells rules, each of which may start
// as the one before does; the texts are the rules' own and random ones. Code and text end where
// readable memory does, or the text is followed by zeros.
func FuzzGlance(f *testing.F) {
	addRandomSeeds(f, 600)
	pieces := []string{"a", "b", "/", "abcdefghijklm", "*", "$", "%2F", "\xAF"}
	codePages, textPage := guarded.New(f, 1<<20), guarded.New(f, 256)
	f.Fuzz(func(t *testing.T, data []byte) {
		patterns, last := []string{}, ""
		for c := range slices.Chunk(data[:min(len(data), 600)], 2) {
			last = last[:len(last)*int(c[0]%4)/3] + pieces[c[0]/4%8] + pieces[c[len(c)-1]%8][:c[0]/32%2] + pieces[c[len(c)-1]/8%4]
			patterns = append(patterns, last[:min(len(last), 90)])
		}
		far := strings.Repeat("Allow: /"+strings.Repeat("z", 1<<16)+"\n", len(data)%16/15)
		prog := mustCompile(t, far+"Allow: /"+strings.Join(patterns, "\nDisallow: /"), normalize.Standard)
		p := program.Open(&prog)
		code := program.Code(codePages.AtEnd(string(p.Code), 0))
		places := [][2]int{{int(p.Head.Start), int(p.Head.Loop)}, {int(p.Head.Start), 0}}
		if p.Head.Loop != 0 {
			places = append(places, [2]int{code.Loop(int(p.Head.Loop)).Start(), 0}, [2]int{0, int(p.Head.Loop)})
		}
		for i, text := range append(patterns, string(data[:min(len(data), 80)])) {
			if i%3 > 0 {
				text = strings.NewReplacer("*", "", "$", "", "%2F", "#\xAF").Replace(text)
			}
			text = textPage.AtEnd("/"+text, []int{100, 100, 100, i % 70}[i%4])[1:]
			for _, at := range places {
				got, want := glance(code, at[0], at[1], text, i%2 == 0), glancePortable(code, at[0], at[1], text, i%2 == 0)
				if got != want {
					t.Fatalf("%q at %v in\n%.2000v\ngot %x, want %x", text, at, prog, got, want)
				}
			}
		}
	})
}
