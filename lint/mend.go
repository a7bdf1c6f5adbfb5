package lint

// This file words mends, and finds what a fault does by comparing the file with the mended one.
// The tests follow each mend as it is worded.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/overlay"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

func record(kind syntax.Kind, value string) string {
	return strings.TrimSpace(kind.Key() + ": " + value)
}

// write is the mend that puts some lines in place of the finding's.
func write(lines ...string) string {
	const most = 5
	quoted := fmt.Sprintf("%q", lines[0])
	for _, line := range lines[1:min(len(lines), most)] {
		quoted += fmt.Sprintf(", %q", line)
	}
	switch {
	case len(lines) > most:
		return "write " + quoted + " and the rest, each on its own line"
	case len(lines) > 1:
		return "write " + quoted + ", each on its own line"
	}
	return "write " + quoted
}

// drop is the mend that does away with the rule on a line, which is called name, and keeps its group apart from the next.
func (l *linter) drop(line int, name string) string {
	if r := l.ruleAt(line); r != nil && r.endsGroup() {
		return fmt.Sprintf(`replace %s with "Disallow:"`, name)
	}
	return "remove " + name
}

// overrule returns a rule with the given verdict that matches glob, and beats what wins there now in the standard
// and the google dialect. It returns "" if only a narrower rule could.
func overrule(glob string, allow bool, standard, google overlay.Outcome) string {
	value := glob + "$"
	if open, ok := strings.CutSuffix(glob, "*"); ok {
		if value = open; strings.HasSuffix(open, "$") {
			value = glob
		}
	}
	// lack returns the specificity that value is short of. Allow wins a tie.
	lack := func(d syntax.Dialect, winner overlay.Outcome) int {
		var p pattern.Pattern
		if p.Parse(nil, value, d); winner.Line == 0 || winner.Allowed == allow {
			return 0
		} else if allow {
			return winner.Specificity - p.Specificity
		}
		return winner.Specificity - p.Specificity + 1
	}
	if n := lack(syntax.Google, google); n > 0 { // for Google a star counts, even beside another
		i := strings.LastIndexByte(glob, '*')
		if i < 0 {
			return ""
		}
		value = value[:i] + strings.Repeat("*", n) + value[i:]
	}
	if lack(syntax.Standard, standard) > 0 {
		return ""
	}
	if allow {
		return record(syntax.Allow, value)
	}
	return record(syntax.Disallow, value)
}

// rewrite reports a fault that is mended by writing lines in place of r, and says what it does.
func (l *linter) rewrite(r *syntax.Record, at spot, code Code, lines []string, format string, args ...any) *Finding {
	f := l.report(at, code, write(lines...), format, args...)
	f.Message += l.effect(r.Offset, r.Offset+len(r.Text), strings.Join(lines, "\n"))
	return f
}

// effect returns a clause about the worst that the file does for not having mended in place of
// text[start:end], to some crawlers or else to all. It is "" if there is none, or that would take too long to tell.
func (l *linter) effect(start, end int, mended string, agents ...string) string {
	const stepsPerByte = 4 // for reading both files
	for _, d := range []robotsvm.Dialect{robotsvm.Standard, robotsvm.Google} {
		if !l.effects.Spend(1000 + stepsPerByte*len(l.text)) {
			break
		}
		report := l.compare([]byte(l.text), []byte(l.text[:start]+mended+l.text[end:]), diff.Options{Dialect: d, Agents: agents}, l.effects)
		if len(report.Differences) == 0 {
			continue
		}
		worst := slices.MinFunc(report.Differences, func(a, b diff.Difference) int {
			return cmp.Or(mildness(&a)-mildness(&b), len(a.Witness)-len(b.Witness))
		})
		clause, who := ". As it stands, ", l.describe(worst.Agents[0])
		if d == robotsvm.Google {
			clause = ". As Google's parser reads it, "
		}
		switch {
		case shutsSite(worst.Old):
			return clause + fmt.Sprintf("line %d shuts %s out of the whole site", worst.Old.Line, who)
		case !worst.Old.Allowed:
			return clause + fmt.Sprintf("line %d blocks %.120s for %s", worst.Old.Line, worst.Witness, who)
		case shutsSite(worst.New):
			return clause + fmt.Sprintf("%s may fetch %.120s, where the whole site was to be shut", who, worst.Witness)
		}
		return clause + fmt.Sprintf("%s may fetch %.120s", who, worst.Witness)
	}
	return ""
}

// mildness orders differences: first those about the whole site, then those for every crawler, then leaks.
func mildness(d *diff.Difference) (n int) {
	for _, isGrave := range []bool{shutsSite(d.Old) || shutsSite(d.New), d.Agents[0] == syntax.Wildcard, d.Old.Allowed} {
		if n *= 2; !isGrave {
			n++
		}
	}
	return n
}

func shutsSite(v diff.Verdict) bool {
	r := read(v.Text)
	return !v.Allowed && spelling.IsWholeSite(r.Value())
}

// describe returns a crawler's name for a message.
func (l *linter) describe(name string) string {
	switch {
	case name != syntax.Wildcard:
		return fmt.Sprintf("%.40s", name)
	case l.standard.Names == nil:
		return "every crawler"
	}
	return "every unnamed crawler"
}

// compare is diff.Compare, paid for from budget.
func (l *linter) compare(old, new []byte, opts diff.Options, budget *overlay.Budget) *diff.Report {
	opts.MaxSize, opts.MaxSteps = robotsvm.MaxSize, max(budget.Left(), 1)
	// There is no error: neither decoding nor a mend makes a file 16 times as large.
	report, _ := diff.Compare(l.ctx, old, new, opts)
	budget.Spend(report.Steps)
	return report
}
