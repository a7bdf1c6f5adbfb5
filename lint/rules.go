package lint

// This file finds the rules that never win.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/robotsvm/robotsvm/internal/overlay"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// findWinners marks the rules that win somewhere, and notes what beats the rest.
func (l *linter) findWinners() {
	for _, name := range l.audiences {
		if l.budget.Spent() {
			break
		}
		for _, s := range overlay.NewSide(l.standard.Excerpt(name), overlay.Normal, l.budget).Shapes[1:] {
			// With line 0, the path is /robots.txt.
			r := l.ruleAt(s.Line)
			r.beatenBy, r.wins = s.Best.Line, r.wins || s.Best.Line == s.Line || s.Best.Line == 0
		}
	}
	unsure := l.budget.Spent() // then a rule may yet win for some crawler
	for i := range l.rules {
		r := &l.rules[i]
		if r.wins = r.wins || unsure && syntax.Obeys(syntax.Standard, r.Value()); r.isKeeper() {
			r.group.keepers++
		}
	}
}

// beater returns a rule that beats r wherever that matches, or nil if r wins for some crawler.
func (l *linter) beater(r *rule) *rule {
	if r.wins {
		return nil
	}
	return l.ruleAt(r.beatenBy)
}

// checkLosers finds the rules that one with the other verdict beats.
func (l *linter) checkLosers() {
	for i := range l.rules {
		r := &l.rules[i]
		if by := l.beater(r); by != nil && by.Kind != r.Kind && !l.faulty[r.Line] && !l.faulty[by.Line] {
			l.reportBeaten(r, by)
		}
	}
}

func (l *linter) checkDuplicates() {
	for _, line := range slices.Sorted(maps.Keys(l.spareLines())) {
		r := l.ruleAt(line)
		if by := l.beater(r); by.Value() == r.Value() {
			l.report(keyOf(r.Record), "duplicate-rule", "remove it", "this repeats line %d", by.Line)
		} else {
			l.report(keyOf(r.Record), "duplicate-rule", "remove it", "%.60q on line %d covers all that this does", by.Text, by.Line)
		}
	}
}

func (l *linter) reportBeaten(r, by *rule) {
	mend := fmt.Sprintf("if this rule is meant, %s; or else %s", l.drop(by.Line, fmt.Sprint("line ", by.Line)), l.drop(r.Line, "it"))
	f := l.report(keyOf(r.Record), "never-wins", mend, "%.60q on line %d beats this rule wherever it matches", by.Text, by.Line)
	if r.rank(syntax.Google) > by.rank(syntax.Google) {
		f.Message = "in the standard dialect, " + f.Message + ", but Google's parser ranks them the other way"
	}
}

func (r *rule) rank(d syntax.Dialect) pattern.Rank {
	var p pattern.Pattern
	p.Parse(nil, r.Value(), d)
	return pattern.NewRank(p.Specificity, r.Kind == syntax.Allow, r.Line)
}
