// Package trial holds the engine to the oracle, for tests and fuzz targets.
package trial

import (
	"slices"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/oracle"
)

// Dialects lists all dialects.
var Dialects = []robotsvm.Dialect{robotsvm.Standard, robotsvm.Exact, robotsvm.Google}

// A Pair is one file as the engine and the oracle have read it.
type Pair struct {
	tb      testing.TB
	dialect robotsvm.Dialect
	body    []byte
	engine  *robotsvm.Rules
	oracle  oracle.File
}

// New reads body for a crawler's token and fallbacks, and checks that Compile
// and Parse come to the same rules.
func New(tb testing.TB, d robotsvm.Dialect, body []byte, tokens ...string) Pair {
	tb.Helper()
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
	delay, _ := rules.CrawlDelay()
	if parsedDelay, _ := parsed.CrawlDelay(); parsed.Size() != rules.Size() || parsed.Group() != rules.Group() || parsedDelay != delay {
		tb.Fatalf("%v: Compile and Parse differ on %.2000q", d, body)
	}
	return Pair{tb, d, body, rules, oracle.Read(oracle.Dialect(d), body, tokens...)}
}

// Check ends the test unless both give the same verdict, winning rule and list
// of matching rules for target.
func (p Pair) Check(target string) {
	want, got := p.oracle.Decide(target), p.engine.Decide(target)
	winner, matches := want.Winner(), p.engine.Matches(target)
	if got.Allowed == want.Allowed && p.engine.Allowed(target) == want.Allowed &&
		got.Line == winner.Line && got.Specificity == winner.Specificity && got.Text == winner.Text &&
		(got.Reason == robotsvm.ReasonInvalidTarget) == want.Invalid &&
		slices.EqualFunc(matches, want.Matches, func(m robotsvm.Match, r oracle.Rule) bool { return oracle.Rule(m) == r }) {
		return
	}
	p.tb.Helper()
	p.tb.Fatalf("%v: file %.2000q\ntarget %.500q\nengine %+.200v, matches %+.200v\noracle %+.200v",
		p.dialect, p.body, target, got, matches[:min(len(matches), 9)], want.Matches[:min(len(want.Matches), 9)])
}
