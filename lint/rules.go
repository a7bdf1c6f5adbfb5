package lint

// This file finds rules that never win, by asking the engine about one path that
// stands for all that a rule matches.

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

type rule struct {
	syntax.Record
	outline
	standard, google pattern.Rank
	directory        *outline // that it also allows in the google dialect

	wins     bool  // for some audience
	beatenBy *rule // for the last one for which it does not
	differs  bool  // it is in a google-differs finding
}

func newRule(record syntax.Record) *rule {
	var standard, google pattern.Pattern
	standard.Parse(nil, record.Value(), syntax.Standard)
	google.Parse(nil, record.Value(), syntax.Google)
	allow := record.Kind == syntax.Allow
	r := &rule{
		Record: record, outline: *newOutline(google),
		standard: pattern.NewRank(standard.Specificity, allow, record.Line),
		google:   pattern.NewRank(google.Specificity, allow, record.Line),
	}
	if dir, ok := google.Directory(); ok && allow {
		r.directory = newOutline(dir)
	}
	return r
}

// An outline is a pattern from which to make URLs.
type outline struct {
	literals []string // the text around the stars, spelt as in a URL
	anchored bool
}

var escapeBlanks = strings.NewReplacer(" ", "%20", "\t", "%09")

// newOutline takes a pattern of the google dialect, whose text keeps its escapes.
func newOutline(p pattern.Pattern) *outline {
	return &outline{strings.Split(escapeBlanks.Replace(p.Text), string(octet.Star)), p.Anchored}
}

// A sampler is the escape of an octet that no pattern holds, or "" if there is none.
type sampler string

func newSampler(groups []*group) sampler {
	var used [256]bool
	var p pattern.Pattern
	for _, g := range groups {
		for _, r := range g.rules {
			p.Parse(nil, r.Value(), syntax.Standard)
			for _, c := range []byte(p.Text) {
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
func (s sampler) samples(r outline) []string {
	path := strings.Join(r.literals, string(s))
	if !r.anchored {
		path += string(s)
	}
	if r.literals[0] != "" {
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
		for _, path := range s.samples(r.outline) {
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
