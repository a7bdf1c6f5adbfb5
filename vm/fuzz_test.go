package vm

// The builder for libFuzzer takes this file without the other tests, so it uses nothing of theirs.

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/compile"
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

func mustCompile(t *testing.T, rules string, d normalize.Dialect) compile.Program {
	t.Helper()
	p, err := compile.Compile([]byte("User-agent: *\n"+rules), d, "a")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// started returns a machine with room for so many loops, after its first walk, and its first glance.
func started(p *program.Layout, path string, room int, all *[]pattern.Rank) (*machine, sight) {
	m := &machine{code: p.Code, path: path, all: all, live: make([]thread, 0, room)}
	s := glance(p.Code, int(p.Head.Start), int(p.Head.Loop), path[1:], false)
	m.start(&p.Head, s)
	return m, s
}
