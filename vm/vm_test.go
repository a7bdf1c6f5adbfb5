package vm

import (
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/normalize"
)

// TestRoutes spoils what one strategy relies on, and sees from which a match goes wrong.
// So a Layout's First does reach the strategy that it names, and the fastest is the default.
func TestRoutes(t *testing.T) {
	closeGate := func(l *program.Layout) {
		for i := range 16 {
			l.Code.Loop(int(l.Head.Loop)).Gate.Low[i][0] = 0xFF
		}
	}
	for _, c := range []struct {
		rules, target string
		spoil         func(*program.Layout)
		lastWrong     program.Strategy
	}{
		{"Disallow: /b", "https://h/b", func(l *program.Layout) { l.Head.Settled = program.NewHead(0).Settled }, program.GlanceAsWritten},
		{"Disallow: /ab", "/%61b", func(l *program.Layout) { l.Reach = 4 }, program.GlanceAsWritten},
		{"Disallow: /*b", "/ab", closeGate, program.SearchManyLoops},
	} {
		p := mustCompile(t, c.rules, normalize.Standard)
		c.spoil(program.Open(&p))
		for first := range program.ByAutomaton + 1 {
			program.Open(&p).First = first
			if wrong := Match(&p, c.target).Allowed(); wrong != (first <= c.lastWrong) {
				t.Errorf("%s, from strategy %d: wrong is %v", c.rules, first, wrong)
			}
		}
	}
}

// TestStops checks that a search gives up when it must, and no sooner.
func TestStops(t *testing.T) {
	nested := func(loops int) string { return "Allow: /" + strings.Repeat("*a", loops) }
	for _, c := range []struct {
		rules, path string
		room        int
		want        string
	}{
		{"Allow: /*a", "/" + strings.Repeat("ab", 50_000), 1, "finished"},
		{nested(fewLoops), "/" + strings.Repeat("a", 20), fewLoops, "finished"},
		{nested(fewLoops + 1), "/" + strings.Repeat("a", 20), fewLoops, "no room"},
		{"Allow: /a*b\nAllow: /aa*b", "/aa", 1, "no room"},
		{nested(fewLoops + 1), "/" + strings.Repeat("a", 20), manyLoops, "finished"},
		{"Allow: /*" + strings.Repeat("a", 200) + "b", "/" + strings.Repeat("a", 400), fewLoops, "no fuel"},
		{"Allow: /a*" + strings.Repeat("a", 200) + "b", "/" + strings.Repeat("a", 400), fewLoops, "no fuel"},
	} {
		prog := mustCompile(t, c.rules, normalize.Standard)
		p, got := program.Open(&prog), "no fuel"
		if m, s := started(p, c.path, c.room, nil); m.search(&p.Head, s.starts) {
			got = "finished"
		} else if m.lackedRoom() {
			got = "no room"
		}
		if got != c.want {
			t.Errorf("%.40s on %.40s: %s, want %s", c.rules, c.path, got, c.want)
		}
	}
}

// TestFuelBoundsTheSearch checks that a search ends soon after it runs out, whatever uses up its fuel.
func TestFuelBoundsTheSearch(t *testing.T) {
	path := "/" + strings.Repeat("a", 10_000)
	var loops strings.Builder
	for n := range 200 {
		loops.WriteString("Allow: " + path[:2+n] + "*zzzz\n")
	}
	for _, rules := range []string{"Allow: /*" + path[1:400] + "b", "Allow: /a*" + path[1:400] + "b", loops.String()} {
		prog := mustCompile(t, rules, normalize.Standard)
		p := program.Open(&prog)
		if m, s := started(p, path, manyLoops, nil); m.search(&p.Head, s.starts) || m.fuel < -110 {
			t.Errorf("%.20s: it ended with fuel %d", rules, m.fuel)
		}
	}
}

// TestAutomatonIsKept grows a file that makes every match hard. At each size there
// is one automaton, which compiling or the first match builds.
func TestAutomatonIsKept(t *testing.T) {
	var byMatch, byCompile int
	for size := 2000; size < 200_000; size += size / 4 {
		c := workload.CommonLetters.Build(size, 100)
		p := mustCompile(t, string(c.Robots), normalize.Standard)
		l, copied := program.Open(&p), p
		compiled := l.Size()
		Match(&p, "/0")
		easy := l.Size()
		Match(&copied, c.Path)
		hard, automaton := l.Size(), l.Automaton()
		Match(&p, c.Path)
		if easy != compiled || hard > compiled+1<<20 || l.Size() != hard || l.Automaton() != automaton {
			t.Errorf("file of %d bytes: sizes %d, %d, %d, %d", size, compiled, easy, hard, l.Size())
		}
		if hard > compiled {
			byMatch = size
		} else if byCompile == 0 {
			byCompile = size
		}
	}
	if byMatch < 30_000 || byCompile < byMatch || byCompile > 64_000 {
		t.Errorf("a match builds it up to %d bytes, and compiling from %d", byMatch, byCompile)
	}
}

// TestOrdinaryInputIsEasy checks that files like real ones never need the automaton.
func TestOrdinaryInputIsEasy(t *testing.T) {
	for _, h := range append(workload.Hosts(t), workload.Large(1, 1000, workload.Wildcard), workload.LongPaths(1, 8192, workload.Wildcard)) {
		p, _ := compile.Compile(h.Robots, normalize.Standard, workload.Agent)
		size := program.Open(&p).Size()
		for _, url := range h.URLs {
			if Match(&p, url); program.Open(&p).Size() != size {
				t.Fatalf("%.200s built the automaton", url)
			}
		}
	}
}
