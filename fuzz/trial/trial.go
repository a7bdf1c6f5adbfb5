// Package trial holds the engine to the oracle, for tests and fuzz targets. It
// puts every question to each of the engine's strategies.
package trial

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/oracle"
	"github.com/robotsvm/robotsvm/vm"
)

// Dialects lists all dialects.
var Dialects = []robotsvm.Dialect{robotsvm.Standard, robotsvm.Exact, robotsvm.Google}

// A Pair is one file as the engine and the oracle have read it.
type Pair struct {
	tb       testing.TB
	dialect  robotsvm.Dialect
	body     []byte
	tokens   []string
	rules    *robotsvm.Rules
	programs []compile.Program // of the file, and perhaps of its crowded form
	oracle   oracle.File
}

// New reads body for a crawler's token and fallbacks, and checks that Compile
// and Parse come to the same rules.
func New(tb testing.TB, d robotsvm.Dialect, body []byte, tokens ...string) *Pair {
	tb.Helper()
	p := &Pair{tb: tb, dialect: d, body: body, tokens: tokens, oracle: oracle.Read(oracle.Dialect(d), body, tokens...)}
	rules, err := robotsvm.Compile(body, tokens[0], robotsvm.WithDialect(d), robotsvm.WithFallback(tokens[1:]...))
	if err != nil {
		tb.Fatal(err)
	}
	file, err := robotsvm.Parse(body, robotsvm.WithDialect(d))
	if err != nil {
		tb.Fatal(err)
	}
	parsed, err := file.Rules(tokens[0], tokens[1:]...)
	if err != nil {
		tb.Fatal(err)
	}
	if got, want := describe(parsed), describe(rules); got != want {
		tb.Fatalf("%v: file %.2000q\nCompile gives %.2000s\nParse gives %.2000s", d, body, want, got)
	}
	p.rules = rules
	p.addProgram(body)
	return p
}

func describe(r *robotsvm.Rules) string {
	delay, ok := r.CrawlDelay()
	return fmt.Sprintf("group %q, delay %v %v, %d bytes\n%s", r.Group(), delay, ok, r.Size(), r.Program())
}

func (p *Pair) addProgram(body []byte) {
	compiled, err := compile.Compile(body, p.dialect, p.tokens[0], p.tokens[1:]...)
	if err != nil {
		p.tb.Fatal(err)
	}
	p.programs = append(p.programs, compiled)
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
	d := p.rules.Decide(target)
	if winner := want.Winner(); d.Allowed != want.Allowed || p.rules.Allowed(target) != want.Allowed ||
		d.Line != winner.Line || d.Specificity != winner.Specificity || d.Text != winner.Text ||
		(d.Reason == robotsvm.ReasonInvalidTarget) != want.Invalid {
		p.fail("Decide", target, d, winner)
	}
	if got := p.rules.Matches(target); !sameRules(got, want.Matches) {
		p.fail("Matches", target, head(got), head(want.Matches))
	}
	for i, compiled := range p.programs {
		for first := program.Open(&compiled).First; first <= program.ByAutomaton; first++ {
			program.Open(&compiled).First = first
			how := func() string { return fmt.Sprintf("strategy %d, crowded %v", first, i > 0) }
			v := vm.Match(&compiled, target)
			got := oracle.Rule{Allow: want.Winner().Allow}
			if got.Line, got.Specificity, got.Text = v.Winner(); got != want.Winner() || v.Allowed() != want.Allowed || v.Invalid() != want.Invalid {
				p.fail(how(), target, []any{v.Allowed(), got}, []any{want.Allowed, want.Winner()})
			}
			if first < program.SearchFewLoops {
				continue // where MatchAll starts at the earliest
			}
			if got := vm.MatchAll(&compiled, target); !sameRules(got, want.Matches) {
				p.fail(how(), target, head(got), head(want.Matches))
			}
		}
	}
	return want
}

func sameRules[R robotsvm.Match | vm.Rule](got []R, want []oracle.Rule) bool {
	return slices.EqualFunc(got, want, func(g R, w oracle.Rule) bool { return oracle.Rule(g) == w })
}

func head[R any](rules []R) []R { return rules[:min(len(rules), 9)] }

func (p *Pair) fail(how, target string, got, want any) {
	p.tb.Fatalf("%v, %s\nfile %.2000q\ntarget %.500q\nengine %.2000s\noracle %.2000s",
		p.dialect, how, p.body, target, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
}
