package vm

import (
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/normalize"
)

func mustCompile(t *testing.T, rules string, d normalize.Dialect) compile.Program {
	t.Helper()
	p, err := compile.Compile([]byte("User-agent: *\n"+rules), d, "a")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// TestRoutes spoils what one strategy relies on, and sees which routes go wrong.
// So a route does reach the strategy that it names, and the fastest is the default.
func TestRoutes(t *testing.T) {
	for _, c := range []struct {
		rules, target string
		spoil         func(*program.Layout)
		lastWrong     program.Strategy
	}{
		{"Disallow: /", "/b", func(l *program.Layout) { l.Head.Best = pattern.NoRule }, program.ByHead},
		{"Disallow: /*b", "https://h/ab", func(l *program.Layout) { l.Head.Loops[1] = 0 }, program.ByHead},
		{"Disallow: /*b", "/ab", func(l *program.Layout) { l.Head.Loops[1] &^= 0xFF << 32 }, program.ByHead},
		{"Disallow: /a%2A", "/a*", func(l *program.Layout) { l.Escapes = false }, program.SearchAsWritten},
		{"Disallow: /*b", "/ab", func(l *program.Layout) { *l.Code.Gate(l.Head.Loops[1]) = program.Gate{} }, program.SearchInPool},
	} {
		p := mustCompile(t, c.rules, normalize.Standard)
		c.spoil(program.Open(&p))
		for first := range program.ByAutomaton + 1 {
			program.Open(&p).Route.First = first
			if wrong := Match(&p, c.target).Allowed(); wrong != (first <= c.lastWrong) {
				t.Errorf("%s, from strategy %d: wrong is %v", c.rules, first, wrong)
			}
		}
	}
}

// TestStops checks that a search gives up when it must, and no sooner.
func TestStops(t *testing.T) {
	nested := func(loops int) string { return "Allow: /" + strings.Repeat("*a", loops) }
	short, long := "/"+strings.Repeat("a", 20), "/"+strings.Repeat("b", longPath)+strings.Repeat("ab", 20)
	for _, c := range []struct {
		rules, path     string
		onStack, inPool stop
	}{
		{"Allow: /a", "/b%41#", finished, finished},
		{"Allow: /a", "/%61", atEscape, finished},
		{"Allow: /*a", "/b#", atEscape, finished},
		{"Allow: /*a", "/" + strings.Repeat("ab", 50_000), finished, finished},
		{nested(fewLoops), short, finished, finished},
		{nested(fewLoops + 1), short, outOfRoom, finished},
		{nested(fewLoops + 1), long, finished, finished},
		{"Allow: /*" + strings.Repeat("a", 100) + "b", "/" + strings.Repeat("a", 200), outOfFuel, outOfFuel},
		{nested(400), "/" + strings.Repeat("a", 400), outOfFuel, outOfFuel},
	} {
		prog := mustCompile(t, c.rules, normalize.Standard)
		_, onStack := searchOnStack(program.Open(&prog), c.path, job{asWritten: true})
		_, inPool := searchInPool(program.Open(&prog), c.path, job{})
		if onStack != c.onStack || inPool != c.inPool {
			t.Errorf("%.40s on %.40s: stops %d and %d, want %d and %d", c.rules, c.path, onStack, inPool, c.onStack, c.inPool)
		}
	}
}

// TestFuelBoundsTheSearch checks that a search ends within one walk of running out,
// whether walks or gates use up its fuel.
func TestFuelBoundsTheSearch(t *testing.T) {
	path := "/" + strings.Repeat("a", 10_000)
	var loops strings.Builder
	for n := range 300 {
		loops.WriteString("Allow: " + path[:1+n] + "*zzzz\n")
	}
	for _, rules := range []string{"Allow: /*" + path[1:100] + "b", loops.String()} {
		p := mustCompile(t, rules, normalize.Standard)
		m := new(scratch).start(program.Open(&p), path, job{})
		if stop := m.search(); stop != outOfFuel || m.fuel < -110 {
			t.Errorf("%.20s: stop %d with fuel %d", rules, stop, m.fuel)
		}
	}
}

// TestPortableRoute tells the two gates apart: only the vector one sees the byte
// after the path, and pays for a walk.
func TestPortableRoute(t *testing.T) {
	path := strings.Clone("/xab" + strings.Repeat(" ", 4*windowSize))[:len("/xa")]
	p := mustCompile(t, "Allow: /*ab", normalize.Standard)
	fuel := map[bool]int{}
	for _, portable := range []bool{false, true} {
		program.Open(&p).Route.Portable = portable
		m := new(scratch).start(program.Open(&p), path, job{})
		m.search()
		fuel[portable] = m.fuel
	}
	if (fuel[false] < fuel[true]) != canVector(path[1:]) {
		t.Errorf("fuel left, by whether the route is portable: %v", fuel)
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
