package page

// This file has the answers about a whole file: its faults, and what changed in it.

import (
	"cmp"
	"context"
	"slices"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/lint"
)

const (
	shownItems  = 500 // of one list, so that drawing it holds up no typing
	shownAgents = 8
)

func findings(ctx context.Context, q *question) (a answer, err error) {
	all, err := lint.Check(ctx, q.robots.bytes())
	has := func(code lint.Code) func(lint.Finding) bool {
		return func(f lint.Finding) bool { return f.Code == code }
	}
	// Which rule beats which is found in the standard dialect. It holds for Google only if the two agree.
	if q.dialect() == robotsvm.Google && (slices.ContainsFunc(all, has("google-differs")) || slices.ContainsFunc(all, has("incomplete"))) {
		all = slices.DeleteFunc(all, has("never-wins"))
	}
	a.Summary = count(len(all), "finding")
	if len(all) > shownItems {
		a.note("Only the %d gravest are listed.", shownItems)
		order := []lint.Severity{lint.Error, lint.Warning, lint.Advice}
		slices.SortStableFunc(all, func(f, g lint.Finding) int { return slices.Index(order, f.Severity) - slices.Index(order, g.Severity) })
		all = all[:shownItems]
		slices.SortStableFunc(all, func(f, g lint.Finding) int { return cmp.Or(f.Line-g.Line, f.Column-g.Column) })
	}
	for _, f := range all {
		f.Message, f.Mend = plain(f.Message), plain(f.Mend)
		a.Findings = append(a.Findings, f)
	}
	return a, err
}

// A difference is a diff.Difference for display.
type difference struct {
	Agents  string   `json:"agents"`
	Agent   string   `json:"agent"`   // one of them
	Witness string   `json:"witness"` // whole, as it is to be tested
	Old     deciding `json:"old"`
	New     deciding `json:"new"`
}

type deciding struct {
	diff.Verdict
	Rule string `json:"rule"`
}

// A change is a diff.Change for display.
type change struct {
	diff.Change
	Agents string `json:"agents"`
}

func differences(ctx context.Context, q *question) (a answer, err error) {
	report, err := diff.Compare(ctx, q.old.bytes(), q.robots.bytes(), diff.Options{Dialect: q.dialect()})
	if err != nil {
		return a, err
	}
	for _, d := range report.Differences[:min(len(report.Differences), shownItems)] {
		a.Differences = append(a.Differences, difference{
			short(explain.Agents(d.Agents, shownAgents)), d.Agents[0], d.Witness, deciding{d.Old, short(d.Old.Text)}, deciding{d.New, short(d.New.Text)},
		})
	}
	for _, c := range report.Changes[:min(len(report.Changes), shownItems)] {
		c.Old, c.New = short(c.Old), short(c.New)
		a.Changes = append(a.Changes, change{c, short(explain.Agents(c.Agents, shownAgents))})
	}
	total := len(report.Differences) + len(report.Changes)
	if shown := len(a.Differences) + len(a.Changes); shown < total {
		a.note("Only the first %d are listed.", shown)
	}
	switch a.Summary = count(total, "change"); {
	case report.Same():
		a.note("No difference, on any URL, for any crawler.")
	case report.Undecided != nil:
		a.Summary = "undecided, with " + count(total, "change") + " found so far"
		a.note("The comparison is not complete %s.", short(explain.Doubt(report.Undecided[0])))
	}
	return a, nil
}
