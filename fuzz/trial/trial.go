// Package trial holds the engine to the oracle, for tests and fuzz targets. It
// puts every question to each of the engine's strategies.
package trial

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/oracle"
	"github.com/robotsvm/robotsvm/vm"
)

// Dialects lists all dialects.
var Dialects = []robotsvm.Dialect{robotsvm.Standard, robotsvm.Exact, robotsvm.Google}

// T is a *testing.T, or what stands in for one under libFuzzer.
type T interface {
	Helper()
	Fatal(args ...any)
}

// A Pair is one file as the engine and the oracle have read it.
type Pair struct {
	t        T
	dialect  robotsvm.Dialect
	body     []byte
	tokens   []string
	rules    *robotsvm.Rules
	programs []compile.Program // of the file, and perhaps of its crowded form
	oracle   oracle.File
}

// New reads body for a crawler's token and fallbacks, and checks that Compile
// and Parse come to the same rules.
func New(t T, d robotsvm.Dialect, body []byte, tokens ...string) *Pair {
	p := read(t, d, body, tokens)
	if f := p.compareReadings(); f != nil {
		t.Helper()
		t.Fatal(p.explain("", func(p *Pair, _ string) *fault { return p.compareReadings() }))
	}
	return p
}

func read(t T, d robotsvm.Dialect, body []byte, tokens []string) *Pair {
	p := &Pair{t: t, dialect: d, body: body, tokens: tokens, oracle: oracle.Read(oracle.Dialect(d), body, tokens...)}
	var err error
	p.rules, err = robotsvm.Compile(body, tokens[0], robotsvm.WithDialect(d), robotsvm.WithFallback(tokens[1:]...))
	p.must(err)
	p.addProgram(body)
	return p
}

func (p *Pair) must(err error) {
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *Pair) addProgram(body []byte) {
	compiled, err := compile.Compile(body, p.dialect, p.tokens[0], p.tokens[1:]...)
	p.must(err)
	p.programs = append(p.programs, compiled)
}

func (p *Pair) compareReadings() *fault {
	file, err := robotsvm.Parse(p.body, robotsvm.WithDialect(p.dialect))
	p.must(err)
	parsed, err := file.Rules(p.tokens[0], p.tokens[1:]...)
	p.must(err)
	// Equal bytes save printing the programs, which would take longer than all the rest.
	if reflect.DeepEqual(parsed, p.rules) || describe(parsed) == describe(p.rules) {
		return nil
	}
	return &fault{"the program", "by Parse: " + describe(parsed), "none; by Compile: " + describe(p.rules)}
}

func describe(r *robotsvm.Rules) string {
	delay, ok := r.CrawlDelay()
	return fmt.Sprintf("group %q, delay %v %v, %d bytes\n%s", r.Group(), delay, ok, r.Size(), r.Program())
}

// Crowd makes Check also try the file with many more rules, which match no target
// that is free of the byte 0x7F. They branch off at the start and at each star, so that
// a small file gets what only large ones have: forks, shared loops and sieves.
func (p *Pair) Crowd() *Pair {
	var s syntax.Selection
	s.Reset(p.dialect, p.tokens[0], p.tokens[1:])
	text := syntax.Decode(p.body, p.dialect)
	for r := range syntax.Records(text, p.dialect) {
		s.Add(&r)
	}
	if len(s.Rules) == 0 {
		return p
	}
	// The mark keeps the text from being decoded again, and the rule ends the last group.
	body := fmt.Appendf(nil, "\uFEFF%s\nAllow: /\x7F\nUser-agent: %s\n", text, s.Agent)
	branch := func(start string, n int) {
		for i := range n {
			body = fmt.Appendf(body, "Disallow: %s%c\x7F\n", start, 'a'+i%16)
		}
	}
	branch("/", program.MaxList)
	for _, r := range s.Rules {
		start := ""
		for piece := range strings.SplitAfterSeq(text[r.Pattern:r.End], "*") {
			if start += piece; strings.HasSuffix(piece, "*") {
				branch(start, 65)
			}
		}
	}
	p.addProgram(body)
	return p
}

// Check ends the test unless the engine, by every strategy, gives the oracle's
// verdict, winning rule and list of matching rules for target. It returns them.
func (p *Pair) Check(target string) oracle.Result {
	want := p.oracle.Decide(target)
	if p.compare(target, want) != nil {
		p.t.Helper()
		p.t.Fatal(p.explain(target, func(p *Pair, target string) *fault { return p.compare(target, p.oracle.Decide(target)) }))
	}
	return want
}

func (p *Pair) compare(target string, result oracle.Result) *fault {
	want := answer{result.Allowed, result.Invalid, result.Winner()}
	want.Allow = false // a verdict does not say this of its rule
	d := p.rules.Decide(target)
	got := answer{d.Allowed, d.Reason == robotsvm.ReasonInvalidTarget, oracle.Rule{Line: d.Line, Specificity: d.Specificity, Text: d.Text}}
	if got != want {
		return &fault{"Decide", got, want}
	}
	if got.allowed = p.rules.Allowed(target); got != want {
		return &fault{"Allowed", got, want}
	}
	if f := compareMatches(p.rules.Matches(target), result.Matches); f != nil {
		return f
	}
	for i, compiled := range p.programs {
		for first := program.Open(&compiled).First; first <= program.ByAutomaton; first++ {
			program.Open(&compiled).First = first
			var f *fault
			v := vm.Match(&compiled, target)
			got.allowed, got.invalid = v.Allowed(), v.Invalid()
			if got.Line, got.Specificity, got.Text = v.Winner(); got != want {
				f = &fault{"Match", got, want}
			} else if first >= program.SearchFewLoops { // where MatchAll starts at the earliest
				f = compareMatches(vm.MatchAll(&compiled, target), result.Matches)
			}
			if f != nil {
				f.how += fmt.Sprintf(" from strategy %d%s", first, strings.Repeat(", among many more rules", i))
				return f
			}
		}
	}
	return nil
}

func compareMatches[R robotsvm.Match | vm.Rule](got []R, want []oracle.Rule) *fault {
	if slices.EqualFunc(got, want, func(g R, w oracle.Rule) bool { return oracle.Rule(g) == w }) {
		return nil
	}
	var rules matches
	for _, r := range got {
		rules = append(rules, oracle.Rule(r))
	}
	return &fault{"all matching rules", rules, matches(want)}
}
