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

func compiled(t *testing.T, patterns ...string) Program {
	t.Helper()
	p, err := Compile([]byte("User-agent: *\nAllow: "+strings.Join(patterns, "\nAllow: ")), normalize.Standard, "a")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func layoutOf(t *testing.T, patterns ...string) *program.Layout {
	p := compiled(t, patterns...)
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
		"/":               "#%*r",
		"/abc /abd":       "#%*ar",
		"/ /ab /cd /*e":   "#%*acr",
		"*a /b":           "#%*br",
		"/%41 /$ /%2F /1": "#%*/1Ar",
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

// TestShapes checks which files get a fork, and which of their loops are shared.
func TestShapes(t *testing.T) {
	long := "/" + strings.Repeat("a", program.MaxListed)
	for _, c := range []struct {
		patterns []string
		fork     bool
		shared   int
	}{
		{numbered("/%c%d", program.MaxList), false, 0},
		{numbered("/%c%d", program.MaxList+1), true, 0},
		{numbered("/%c%d/*a", 100), false, 0},
		{numbered("/*%c%d", 1), false, 1},
		{numbered("/a*%c%d", minShared-1), false, 0},
		{append(numbered("/a*%c%d", minShared), numbered("/b*%c%d", 50)...), false, 2},
		{numbered("/*a*%c%d", minShared), false, 2},
		{numbered(long+"%c%d", firstList.crowd-1), false, 0},
		{numbered(long+"%c%d", firstList.crowd), true, 0},
		{numbered(long+"*%c%d", firstList.crowd), true, 1},
	} {
		p := compiled(t, c.patterns...)
		l := program.Open(&p)
		fork := l.Head.Start != 0 && l.Code.State(int(l.Head.Start)).IsFork()
		if shared := strings.Count(p.String(), "star ->"); fork != c.fork || shared != c.shared {
			t.Errorf("%d like %s: fork %v, %d shared loops", len(c.patterns), c.patterns[0], fork, shared)
		}
	}
}

// TestCodeStaysInProportion makes a crowd at each of many stars.
func TestCodeStaysInProportion(t *testing.T) {
	patterns := numbered(strings.Repeat("*a", 5000)+"%c%d", minShared)
	if size, text := len(layoutOf(t, patterns...).Code), len(strings.Join(patterns, "")); size > 4*text {
		t.Errorf("%d bytes of code for %d of patterns", size, text)
	}
}

func passes(loop *program.Loop, text string) bool {
	var out byte
	for k := range program.GateDepth {
		out |= loop.Gate.Low[text[k]&15][k] | loop.Gate.High[text[k]>>4][k]
	}
	return out != 0xFF
}

func TestGatesReject(t *testing.T) {
	l := layoutOf(t, numbered("/*%c%dz%[1]c", buckets)...)
	for i, run := range numbered("%c%dz%[1]c", 200) {
		if passes(l.Code.Loop(int(l.Head.Loop)), run) != (i < buckets) {
			t.Errorf("the gate is wrong on %q", run)
		}
	}
}

func TestLargeLoopsHaveSieves(t *testing.T) {
	for _, runs := range []int{minSieveRuns - 1, minSieveRuns, 100, 5000} {
		l := layoutOf(t, numbered("/*%c%04d-run", runs)...)
		loop := l.Code.Loop(int(l.Head.Loop))
		if (loop.SieveLog != 0) != (runs >= minSieveRuns) {
			t.Fatalf("a loop of %d runs has a sieve of 1<<%d", runs, loop.SieveLog)
		}
		passed := 0
		for _, text := range numbered("%c%04d-not", 1000) {
			if loop.SieveLog != 0 && l.Code.Sieve(int(l.Head.Loop), loop).Entry(word.Load(text, 0)) != 0 {
				passed++
			}
		}
		if passed > 200 || passes(loop, "////") {
			t.Errorf("%d runs: %d of 1,000 others pass the sieve, and the gate is open: %v", runs, passed, passes(loop, "////"))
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
