// Package lint finds what is wrong in a real robots.txt file: what parsers have to
// forgive or ignore, and where the file does not do what its owner meant.
// docs/lint.md lists the codes.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/overlay"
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

// severities has the usual one for each code.
var severities = map[Code]Severity{
	"html": Error, "utf-16": Error, "binary": Error, "too-large": Warning,
	"not-a-record": Warning, "misspelt-key": Warning, "missing-colon": Warning, "unknown-key": Advice, "noindex": Warning,
	"joined-records": Error, "stray-value": Error, "invisible-character": Warning, "markup": Warning,
	"rule-outside-group": Error, "url-as-rule": Error, "no-leading-slash": Error,
	"several-paths": Warning, "inner-dollar": Warning, "bad-escape": Warning, "comment-in-path": Warning,
	"no-name": Error, "agent-list": Warning, "name-cut-short": Advice, "agent-in-comment": Warning,
	"bad-crawl-delay": Warning, "relative-sitemap": Warning, "sitemap-blocked": Warning,
	"unknown-signal": Warning, "signal-outside-group": Advice,
	"shared-group": Warning, "lost-wildcard-rules": Advice,
	"duplicate-rule": Advice, "never-wins": Warning, "google-differs": Warning,
	"incomplete": Advice,
}

// Codes returns all codes, in order.
func Codes() []Code { return slices.Sorted(maps.Keys(severities)) }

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

// maxPerCode keeps a file of a million faults from drowning the reader.
const maxPerCode = 1000

// Check returns the findings for a file, in order. The only error is
// [robotsvm.ErrTooLarge].
//
// It stops comparing rules when ctx is done or after [diff.DefaultMaxSteps], and lists at
// most 1,000 findings of a code. A finding "incomplete" says so in either case.
func Check(ctx context.Context, body []byte) ([]Finding, error) {
	l, err := newLinter(ctx, body)
	if err != nil {
		return nil, err
	}
	if l.checkFile() {
		l.findWinners()
		l.checkLines()
		l.checkSharing()
		l.checkSitemaps()
		l.checkLosers()
		l.checkAudiences()
		l.checkDuplicates() // last, as it takes the most steps and matters least
		if l.gaveUp || l.budget.Spent() {
			l.report(top, "incomplete", "shorten the file for a full analysis", "the comparing of rules stopped early, so some findings may be missing")
		}
	}
	for _, f := range l.folds {
		if f.lines != nil {
			l.findings[f.index].Message += fmt.Sprintf(" (likewise %v)", f)
		}
	}
	slices.SortStableFunc(l.findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return l.findings, nil
}

type linter struct {
	ctx     context.Context
	body    []byte
	text    string // as the standard dialect decodes it
	isUTF16 bool
	records []syntax.Record
	groups  []*group
	rules   []rule // all Allow and Disallow lines of the groups, in order

	standard  *syntax.Directory
	google    *syntax.Directory // made when it is first needed
	audiences []string          // a name for each set of crawlers that get the same rules, Wildcard first

	budget  *overlay.Budget
	effects *overlay.Budget // for saying what a fault does, which a finding can do without
	gaveUp  bool            // on some part, though there is budget left

	findings []Finding
	counts   map[Code]int
	folds    map[cause]*fold
	faulty   map[int]bool // lines with a warning or an error
}

func newLinter(ctx context.Context, body []byte) (*linter, error) {
	if err := syntax.CheckFile(body, syntax.Standard, robotsvm.DefaultMaxSize); err != nil {
		return nil, err
	}
	l := &linter{
		ctx: ctx, body: body, text: syntax.Decode(body, syntax.Standard), standard: syntax.NewDirectory(body, syntax.Standard),
		budget: overlay.NewBudget(ctx, diff.DefaultMaxSteps), effects: overlay.NewBudget(ctx, diff.DefaultMaxSteps/10),
		counts: map[Code]int{}, folds: map[cause]*fold{}, faulty: map[int]bool{},
	}
	l.isUTF16 = len(l.text) > len(body) || string(body[len(body)-len(l.text):]) != l.text // decoding did more than drop a mark
	l.records = slices.Collect(syntax.Records(l.text, syntax.Standard))
	l.readGroups()
	return l, nil
}

// A spot is a place in the text.
type spot struct{ line, offset int }

var top = spot{line: 1}

func keyOf(r *syntax.Record) spot { return spot{r.Line, r.Offset} }

func inValue(r *syntax.Record, i int) spot { return spot{r.Line, r.ValueOffset() + i} }

// report adds a finding and returns it, for use until the next.
func (l *linter) report(at spot, code Code, mend, format string, args ...any) *Finding {
	if severities[code] != Advice {
		l.faulty[at.line] = true
	}
	if l.counts[code]++; l.counts[code] > maxPerCode+1 {
		return &Finding{}
	}
	f := Finding{Line: at.line, Column: syntax.Column(l.text, at.offset), Severity: severities[code], Code: code, Mend: mend}
	if l.counts[code] > maxPerCode {
		f.Severity, f.Code, f.Mend = Advice, "incomplete", "mend those, and the next will be listed"
		f.Message = fmt.Sprintf("only the first %d findings of %s are listed", maxPerCode, code)
		l.findings = append(l.findings, f)
		return &Finding{}
	}
	f.Message = fmt.Sprintf(format, args...)
	l.findings = append(l.findings, f)
	return &l.findings[len(l.findings)-1]
}

// A cause is what several faults may have in common, so that one finding stands for them.
type cause struct {
	code Code
	kind string
}

// A fold is the place of a finding, and the other lines that it stands for.
type fold struct {
	index int
	lines []int
}

// isFirst reports whether the next finding is the first of its cause, and otherwise adds its line to that one.
func (l *linter) isFirst(line int, code Code, kind string) bool {
	if f := l.folds[cause{code, kind}]; f != nil {
		f.lines, l.faulty[line] = append(f.lines, line), l.faulty[line] || l.findings[f.index].Severity != Advice
		return false
	}
	if l.counts[code] < maxPerCode {
		l.folds[cause{code, kind}] = &fold{index: len(l.findings)}
	}
	return true
}

func (f *fold) String() string {
	const most = 8
	slices.Sort(f.lines)
	lines := slices.Compact(f.lines)
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(lines[:min(len(lines), most)]), "[]"), " ", ", ")
	switch {
	case len(lines) == 1:
		return "line " + list
	case len(lines) > most:
		return fmt.Sprintf("lines %s and %d more", list, len(lines)-most)
	}
	return "lines " + list
}
