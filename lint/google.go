package lint

// This file finds the URLs on which the standard and the google dialect disagree.

import (
	"fmt"
	"slices"
	"sort"

	"github.com/robotsvm/robotsvm/internal/overlay"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

func (l *linter) googleDirectory() *syntax.Directory {
	if l.google == nil {
		l.google = syntax.NewDirectory(l.body, syntax.Google)
	}
	return l.google
}

type googleCheck struct {
	*linter
	misread map[int]bool // the lines that are a rule in one dialect, and not the same rule in the other
	// A rule is in at most one finding as the winner for us, and in one as that for Google.
	ours, theirs map[int]bool
}

func (l *linter) newGoogleCheck() *googleCheck {
	c := &googleCheck{l, map[int]bool{}, map[int]bool{}, map[int]bool{}}
	isRule := map[int]bool{}
	records := l.googleDirectory().Records()
	for i := range records {
		if r := &records[i]; r.Kind.IsRule() {
			ours := l.ruleAt(r.Line)
			if isRule[r.Line] = true; ours == nil || ours.Kind != r.Kind || ours.Value() != r.Value() {
				c.misread[r.Line] = true
			}
		}
	}
	for _, r := range l.rules {
		if !isRule[r.Line] {
			c.misread[r.Line] = true
		}
	}
	return c
}

// compare reports the differences for one audience, whose rules are in e.
func (c *googleCheck) compare(name string, e *syntax.Excerpt) {
	// Where all rules have one verdict, their ranks do not matter.
	if c.budget.Spend(e.Len()); len(c.misread) == 0 && !slices.ContainsFunc(e.Rules, func(r syntax.Rule) bool {
		return r.Allow != e.Rules[0].Allow || hasBlank(e.Value(r))
	}) {
		return
	}
	other := c.googleDirectory().Excerpt(e.Token)
	// A difference has its finding already if it comes from a faulty line, or from groups that a faulty line makes differ.
	isCovered := func(line int, in *syntax.Excerpt) bool {
		if c.misread[line] || c.faulty[line] && hasBlank(c.ruleAt(line).Value()) {
			return c.faulty[line]
		}
		_, isShared := sort.Find(len(in.Rules), func(i int) int { return line - int(in.Rules[i].Line) })
		return line != 0 && !isShared && c.ruleAt(line).Value() != ""
	}
	s := overlay.Search{Old: overlay.NewSide(e, overlay.AsWritten, c.budget), New: overlay.NewSide(other, overlay.AsWritten, c.budget)}
	s.Old.Ignore = func(line int) bool { return c.ours[line] || isCovered(line, other) }
	s.New.Ignore = func(line int) bool { return c.theirs[line] || isCovered(line, e) }
	s.Found = func(d overlay.Difference) {
		if d.Glob != "/robots.txt" {
			c.reportDifference(name, e.Token, s.Witness(d), d)
		}
	}
	doubts, finished := s.Run()
	c.gaveUp = c.gaveUp || len(doubts) > 0 || !finished
}

const rawBlank = "a URL holds %20 where the rule has a space, and it does not take one for the other"

func (c *googleCheck) reportDifference(name, token, url string, d overlay.Difference) {
	ours, theirs := c.ruleAt(d.Old.Line), c.ruleAt(d.New.Line)
	blamed, severity, why, mend := d.New.Line, Warning, "", ""
	switch {
	case c.misread[d.New.Line] || c.misread[d.Old.Line]:
		if !c.misread[blamed] {
			blamed = d.Old.Line
		}
		why, mend = "it takes any key that starts like Allow or Disallow for that, and cuts a line at 16,663 bytes", c.drop(blamed, "it")
	case ours != nil && hasBlank(ours.Value()):
		blamed, why, mend = ours.Line, rawBlank, write(record(ours.Kind, overlay.EscapeBlanks(ours.Value())))
	case theirs != nil && d.New.Allowed && d.New.Specificity != theirs.rank(syntax.Google).Specificity():
		severity, why = Advice, "it takes an Allow of an index page for one of its folder too"
	case ours != nil && theirs != nil && theirs.rank(syntax.Google) > ours.rank(syntax.Google) && ours.rank(syntax.Standard) > theirs.rank(syntax.Standard):
		if why = "it ranks rules by length, with *, $ and all of an escape"; d.New.Allowed {
			severity = Advice
		}
	default:
		if why = "it does not decode escapes"; ours != nil {
			blamed = ours.Line
		}
	}
	c.ours[d.Old.Line], c.theirs[d.New.Line] = d.Old.Line != 0, d.New.Line != 0
	if (severity == Advice || why == rawBlank) && !c.isFirst(blamed, "google-differs", why) {
		return
	}
	if mend == "" {
		mend = "to allow it for all, " + c.settle(d, true, blamed) + "; or, to disallow it, " + c.settle(d, false, blamed)
	}

	at := &c.records[sort.Search(len(c.records)-1, func(i int) bool { return c.records[i].Line >= blamed })]
	f := c.report(keyOf(at), "google-differs", mend, "for %s, %.120s is %s, but for Google's parser %s: %s", c.describe(name), url, grounds(d.Old), grounds(d.New), why)
	f.Severity, f.Witness, f.Agent = severity, url, token
}

// settle is the mend that gives the paths of d one verdict in both dialects, with a new rule above a line if one can.
func (c *googleCheck) settle(d overlay.Difference, allow bool, line int) string {
	if rule := overrule(d.Glob, allow, d.Old, d.New); rule != "" {
		return fmt.Sprintf("put %q above line %d", rule, line)
	}
	if line = d.Old.Line; d.Old.Allowed == allow {
		line = d.New.Line
	}
	return c.drop(line, fmt.Sprint("line ", line))
}

func grounds(o overlay.Outcome) string {
	switch {
	case o.Line == 0:
		return "allowed, as no rule matches"
	case o.Allowed:
		return fmt.Sprint("allowed by line ", o.Line)
	}
	return fmt.Sprint("disallowed by line ", o.Line)
}
