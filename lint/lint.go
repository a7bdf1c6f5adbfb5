// Package lint finds what is wrong in a real robots.txt file: what parsers have to
// forgive or ignore, and where the file does not do what its owner meant.
// docs/lint.md lists the codes.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A Severity says how much a Finding matters.
type Severity string

const (
	Error   Severity = "error"   // crawlers ignore the line, or the file
	Warning Severity = "warning" // crawlers differ, or do what was probably not meant
	Advice  Severity = "advice"  // harmless, or perhaps meant
)

// A Code names a kind of Finding. Codes are stable.
type Code string

var severities = map[Code]Severity{
	"html": Error, "utf-16": Error, "binary": Error, "too-large": Warning,
	"not-a-record": Warning, "misspelt-key": Warning, "missing-colon": Warning, "unknown-key": Advice,
	"rule-outside-group": Error, "url-as-rule": Error, "no-leading-slash": Error,
	"several-paths": Warning, "inner-dollar": Warning, "bad-escape": Warning,
	"no-name": Error, "agent-list": Warning, "name-cut-short": Warning,
	"bad-crawl-delay": Warning, "relative-sitemap": Warning,
	"shared-group": Warning, "lost-wildcard-rules": Advice,
	"duplicate-rule": Advice, "never-wins": Warning, "google-differs": Warning,
	"incomplete": Advice,
}

// A Finding is one fault, or one piece of advice.
type Finding struct {
	Line     int      `json:"line"`   // from 1
	Column   int      `json:"column"` // in characters, from 1
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Message  string   `json:"message"`
	Mend     string   `json:"mend"`
	// For google-differs, Witness is a URL on which the standard and the google
	// dialect give opposite verdicts to the crawler named Agent.
	Witness string `json:"witness,omitempty"`
	Agent   string `json:"agent,omitempty"`
}

// String returns "line:column: severity code: message; mend".
func (f Finding) String() string {
	return fmt.Sprintf("%d:%d: %s %s: %s; %s", f.Line, f.Column, f.Severity, f.Code, f.Message, f.Mend)
}

const (
	// timeLimit bounds the comparing of rules, which hostile files make quadratic.
	timeLimit = 2 * time.Second
	// maxPerCode keeps a file of a million faults from drowning the reader.
	maxPerCode = 1000
)

// Check returns the findings for a file, in order. The only error is
// [robotsvm.ErrTooLarge].
//
// It stops comparing rules when ctx is done or after two seconds, and lists at
// most 1,000 findings of a code. A finding "incomplete" says so in either case.
func Check(ctx context.Context, body []byte) ([]Finding, error) {
	standard, err := robotsvm.Parse(body)
	if err != nil {
		return nil, err
	}
	l := &linter{text: syntax.Decode(body, syntax.Standard), counts: map[Code]int{}, cutNames: map[Severity]int{}}
	if l.checkFile(body) {
		l.checkLines()
		l.countCutNames()
		l.ctx, l.deadline = ctx, time.Now().Add(timeLimit)
		l.checkMeaning(standard, body)
	}
	slices.SortStableFunc(l.findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return l.findings, nil
}

type linter struct {
	text     string
	findings []Finding
	counts   map[Code]int
	cutNames map[Severity]int

	ctx      context.Context
	deadline time.Time // not in ctx: under WebAssembly no timer fires while we run
	stopped  bool
}

// A spot is a place in the text.
type spot struct{ line, offset int }

var top = spot{line: 1}

func keyOf(r *syntax.Record) spot { return spot{r.Line, r.Offset} }

func inValue(r *syntax.Record, i int) spot { return spot{r.Line, r.ValueOffset() + i} }

// report adds a finding and returns it, for use until the next.
func (l *linter) report(at spot, code Code, mend, format string, args ...any) *Finding {
	if l.counts[code]++; l.counts[code] > maxPerCode+1 {
		return &Finding{}
	}
	if l.counts[code] > maxPerCode {
		code, mend, format, args = "incomplete", "mend those and run again", "only the first %d findings of %s are listed", []any{maxPerCode, code}
	}
	l.findings = append(l.findings, Finding{
		Line: at.line, Column: syntax.Column(l.text, at.offset),
		Severity: severities[code], Code: code, Message: fmt.Sprintf(format, args...), Mend: mend,
	})
	return &l.findings[len(l.findings)-1]
}

// outOfTime reports whether to stop comparing rules, and says so the first time.
func (l *linter) outOfTime() bool {
	if !l.stopped && (l.ctx.Err() != nil || time.Now().After(l.deadline)) {
		l.stopped = true
		l.report(top, "incomplete", "shorten the file for a full analysis", "the comparing of rules stopped early, so some findings may be missing")
	}
	return l.stopped
}
