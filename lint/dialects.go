package lint

// This file looks for paths on which the standard and the google dialect disagree.
// It only proposes them: the two engines decide.

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// compareDialects tries a path for each rule, and one for each Allow and Disallow
// that the dialects rank in opposite order.
func (l *linter) compareDialects(a *audience, standard, google *robotsvm.Rules) {
	try := func(path string) {
		if path != "" {
			url := "https://example.com" + path
			l.tryWitness(a, url, standard.Decide(url), google.Decide(url))
		}
	}
	anyPath := outline{literals: []string{"/"}}
	for _, r := range a.rules {
		if l.outOfTime() {
			return
		}
		try(matchBoth(r.outline, anyPath))
		if r.directory != nil {
			try(matchBoth(*r.directory, anyPath))
		}
	}

	// Only a rule that is longer for Google than it is specific can overtake another. A rule
	// is in one finding at most, so one that is in a finding is not tried again.
	rivals := map[syntax.Kind][]*rule{}
	for _, r := range slices.SortedStableFunc(slices.Values(a.rules), func(x, y *rule) int { return x.standard.Specificity() - y.standard.Specificity() }) {
		opposite := syntax.Allow + syntax.Disallow - r.Kind
		rivals[opposite] = append(rivals[opposite], r)
	}
	for _, r := range a.rules {
		others := rivals[r.Kind]
		from := sort.Search(len(others), func(i int) bool { return others[i].standard.Specificity() >= r.standard.Specificity() })
		for i, other := range others[from:] {
			if r.differs || r.google.Specificity() == r.standard.Specificity() || other.standard.Specificity() > r.google.Specificity() {
				break
			}
			overtakes := !other.differs && other.standard > r.standard && r.google > other.google
			if (overtakes || i%1024 == 0) && l.outOfTime() {
				return
			}
			if overtakes {
				try(matchBoth(r.outline, other.outline))
			}
		}
	}
}

// matchBoth returns a path that probably matches both patterns, or "".
func matchBoth(a, b outline) string {
	if a.anchored {
		a, b = b, a
	}
	short, long := a.literals[0], b.literals[0]
	if len(short) > len(long) {
		short, long = long, short
	}
	if !strings.HasPrefix(long, short) {
		return ""
	}
	var path strings.Builder
	path.WriteString(long)
	for _, r := range []outline{a, b} {
		for i, literal := range r.literals[1:] {
			// A star stands for something, or the path would look like no real one.
			if literal != "" && (i > 0 || strings.HasSuffix(path.String(), "/") || path.Len() == 0 && literal[0] != '/') {
				path.WriteByte('x')
			}
			path.WriteString(literal)
		}
	}
	return "/" + strings.TrimPrefix(path.String(), "/")
}

// tryWitness reports opposite verdicts, unless one of their rules is in a finding already.
func (l *linter) tryWitness(a *audience, url string, standard, google robotsvm.Decision) {
	if standard.Allowed == google.Allowed || standard.Reason == robotsvm.ReasonRobotsTxt {
		return
	}
	// Blame the rule that wins for Google, unless the other is one that Google does not match.
	r, ours := a.ruleAt(google.Line), a.ruleAt(standard.Line)
	if r == nil || ours != nil && ours.google > pattern.NewRank(google.Specificity, google.Allowed, google.Line) {
		r = ours
	}
	if r == nil || r.differs || ours != nil && ours.differs {
		return
	}
	if r.differs = true; ours != nil {
		ours.differs = true
	}
	mend := "make the rule that should win longer than the other in literal characters"
	if r == ours {
		mend = "spell the key in full and the path as in a URL, with %20 for a space"
	}
	f := l.report(keyOf(&r.Record), "google-differs", mend, "for %.40s, %.120s is %s, but for Google's parser %s",
		cmp.Or(strings.TrimPrefix(a.name, syntax.Wildcard), "any crawler"), url, describe(standard), describe(google))
	f.Witness, f.Agent = url, a.token
}

func describe(d robotsvm.Decision) string {
	switch {
	case d.Line == 0:
		return "allowed, as no rule matches"
	case d.Allowed:
		return "allowed by line " + strconv.Itoa(d.Line)
	}
	return "disallowed by line " + strconv.Itoa(d.Line)
}
