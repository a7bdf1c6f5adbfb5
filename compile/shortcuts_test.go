package compile

// A program that lacks these parts is right but slow, so no verdict can test them.

import (
	"fmt"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/normalize"
)

func layoutOf(t *testing.T, patterns ...string) *program.Layout {
	t.Helper()
	p, err := Compile([]byte("User-agent: *\nAllow: "+strings.Join(patterns, "\nAllow: ")), normalize.Standard, "a")
	if err != nil {
		t.Fatal(err)
	}
	return program.Open(&p)
}

func numbered(format string, n int) (patterns []string) {
	for i := range n {
		patterns = append(patterns, fmt.Sprintf(format, 'a'+i%26, i/26))
	}
	return patterns
}

func TestHeadSettlesOtherSecondBytes(t *testing.T) {
	for patterns, want := range map[string]string{
		"/":               "#%*",
		"/abc /abd":       "#%*a",
		"/ /ab /cd /*e":   "#%*ac",
		"*a /b":           "#%*b",
		"/%41 /$ /%2F /1": "#%*1A",
	} {
		h, unsettled := layoutOf(t, strings.Fields(patterns)...).Head, ""
		for c := range rune(128) {
			if !h.Settles("/" + string(c)) {
				unsettled += string(c)
			}
		}
		if unsettled != want {
			t.Errorf("%s: %q need the walk, want %q", patterns, unsettled, want)
		}
	}
}

func TestOnlyEscapesThatStayAreNoted(t *testing.T) {
	for pattern, want := range map[string]bool{"/a*b": false, "/%61%C3": false, "/%2F": true, "/%25": true, "/100%": true} {
		if got := layoutOf(t, pattern).Escapes; got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
	}
}

func passes(l *program.Layout, loop program.Loop, text string) bool {
	alive := loop.Buckets()
	for k, table := range l.Code.Gate(loop) {
		alive &= table.Low[text[k]&15] & table.High[text[k]>>4]
	}
	return alive != 0
}

// TestGatesReject gives each of many loops a run of its own.
func TestGatesReject(t *testing.T) {
	patterns := numbered("/%c%d/*%[1]c%[2]dzz", 200)
	l := layoutOf(t, patterns...)
	loops := 0
	for pcs := []int{int(l.Start)}; len(pcs) > 0; pcs = pcs[1:] {
		for _, br := range l.Code.AppendBranches(nil, pcs[0]) {
			pcs = append(pcs, br.PC)
		}
		if l.Code.State(pcs[0])&program.HasLoop == 0 {
			continue
		}
		loops++
		loop := l.Code.Loop(pcs[0])
		own := l.Code.Label(l.Code.State(loop.Body()))
		for _, p := range patterns {
			if run := p[len(p)-4:]; passes(l, loop, run) != (run == own) {
				t.Fatalf("the gate for %q is wrong on %q", own, run)
			}
		}
	}
	if loops != len(patterns) {
		t.Errorf("found %d loops", loops)
	}
}

func TestLargeLoopsHaveSieves(t *testing.T) {
	if layoutOf(t, numbered("/*%c%04d-run", 8)...).Head.Loops[1]&program.HasSieve != 0 {
		t.Error("a loop whose runs have a bucket each has a sieve")
	}
	for _, runs := range []int{16, 100, 5000} {
		l := layoutOf(t, numbered("/*%c%04d-run", runs)...)
		loop := l.Head.Loops[1]
		if loop&program.HasSieve == 0 {
			t.Fatalf("a loop of %d runs has no sieve", runs)
		}
		passed := 0
		for _, text := range numbered("%c%04d-not", 1000) {
			if l.Code.Sieve(loop).Entry(word.Load(text, 0)) != 0 {
				passed++
			}
		}
		if passed > 200 || passes(l, loop, "////") {
			t.Errorf("%d runs: %d of 1,000 others pass the sieve, and the gate is open: %v", runs, passed, passes(l, loop, "////"))
		}
	}
}

// TestChainsAreShort gives a long line of suffixes a side branch at each step.
func TestChainsAreShort(t *testing.T) {
	var patterns []string
	for n := 1; n <= 100; n++ {
		patterns = append(patterns, "/*"+strings.Repeat("a", n), "/*A"+strings.Repeat("a", n), "/*b"+strings.Repeat("a", n))
	}
	chains := layoutOf(t, patterns...).Automaton().Chains
	if len(chains) != 1+len(patterns) {
		t.Fatalf("%d chains for %d runs", len(chains), len(patterns))
	}
	for _, c := range chains {
		if chains[chains[c.Up].Up].Up != 0 {
			t.Fatalf("a run of %d bytes has its suffixes in over three pieces", c.Len)
		}
	}
}
