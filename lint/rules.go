package lint

// This file finds rules that never win, by asking the engine about one path that
// stands for all that a rule matches.

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/normalize"
)

type rule struct {
	syntax.Record
	runs        []string // the literal text around the stars, spelt as in a URL
	anchored    bool
	specificity int
	googleRank  int // its specificity in the google dialect

	wins     bool  // for some audience
	beatenBy *rule // for the last one for which it does not
	differs  bool  // it is in a google-differs finding
}

var escapeBlanks = strings.NewReplacer(" ", "%20", "\t", "%09")

func newRule(record syntax.Record) *rule {
	r := &rule{Record: record}
	pattern := string(normalize.AppendGooglePattern(nil, record.Value()))
	r.googleRank = len(pattern)
	pattern, r.anchored = strings.CutSuffix(pattern, "$")
	_, r.specificity = normalize.AppendPattern(nil, pattern)
	r.runs = strings.Split(escapeBlanks.Replace(pattern), "*")
	return r
}

// A sampler is the escape of an octet that no pattern holds, or "" if there is none.
type sampler string

func newSampler(groups []*group) sampler {
	var used [256]bool
	var normal []byte
	for _, g := range groups {
		for _, r := range g.rules {
			normal, _ = normalize.AppendPattern(normal[:0], r.Value())
			for _, c := range normal {
				used[c] = true
			}
		}
	}
	if c := slices.Index(used[:' '], false); c >= 0 {
		return sampler(fmt.Sprintf("%%%02X", c))
	}
	return ""
}

// samples returns paths that r matches, with the unused octet for each star and
// for an open end. Only a star or an open end can match that octet, so a rule
// which matches a sample matches every path that the sample stands for.
func (s sampler) samples(r *rule) []string {
	path := strings.Join(r.runs, string(s))
	if !r.anchored {
		path += string(s)
	}
	if r.runs[0] != "" {
		return []string{path}
	}
	// A leading star takes in the path's first slash, or else is empty.
	samples := []string{"/" + path}
	for s != "" && strings.HasPrefix(path, string(s)) {
		path = path[len(s):]
	}
	if strings.HasPrefix(path, "/") {
		samples = append(samples, path)
	}
	return samples
}

// ruleAt returns the rule of a on the given line, or nil.
func (a *audience) ruleAt(line int) *rule {
	if i, ok := sort.Find(len(a.rules), func(i int) int { return line - a.rules[i].Line }); ok {
		return a.rules[i]
	}
	return nil
}

// findWinners marks the rules of a that win somewhere, and notes what beats the rest.
func (l *linter) findWinners(a *audience, rules *robotsvm.Rules, s sampler) {
	for _, r := range a.rules {
		if r.wins || l.outOfTime() {
			continue
		}
		for _, path := range s.samples(r) {
			r.beatenBy = a.ruleAt(rules.Decide(path).Line)
			r.wins = r.wins || r.beatenBy == r || r.beatenBy == nil || s == ""
		}
	}
}

func (l *linter) reportLosers(groups []*group) {
	for _, g := range groups {
		for _, r := range g.rules {
			switch by := r.beatenBy; {
			case r.wins || by == nil:
			case by.Kind == r.Kind && by.Value() == r.Value():
				l.report(keyOf(&r.Record), "duplicate-rule", "remove it", "this repeats line %d", by.Line)
			case by.Kind == r.Kind:
				l.report(keyOf(&r.Record), "duplicate-rule", "remove one of them", "%.60q on line %d covers all that this does", by.Text, by.Line)
			default:
				l.report(keyOf(&r.Record), "never-wins", "remove one of them, or make this one more specific",
					"%.60q on line %d beats this rule wherever it matches", by.Text, by.Line)
			}
		}
	}
}
