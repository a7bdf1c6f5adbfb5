package lint

// This file finds who gets which rules, and where that is not what was meant.

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

type group struct {
	agents    []agent
	rules     []*rule // those that the standard dialect obeys
	allowsAll bool    // it says so with an empty Disallow
}

type agent struct {
	name  string // as written
	at    spot
	block int
}

// An audience is the crawlers that are named by the same groups, and so get the
// same rules. One of them stands for all.
type audience struct {
	agent
	token  string // a product token that selects the groups
	groups []*group
	rules  []*rule
}

func (l *linter) checkMeaning(standard *robotsvm.File, body []byte) {
	groups := l.readGroups()
	for _, g := range groups {
		l.checkSharing(g)
	}
	var google *robotsvm.File
	if l.counts["utf-16"] == 0 { // or every rule would differ
		google, _ = robotsvm.Parse(body, robotsvm.WithDialect(robotsvm.Google)) // Check has parsed it
	}
	s := newSampler(groups)
	var blocked []*rule // by the * groups
	for _, a := range l.audiences(groups) {
		if l.outOfTime() {
			return // a rule may yet win for another audience
		}
		for _, g := range a.groups {
			a.rules = append(a.rules, g.rules...)
		}
		rules, _ := standard.Rules(a.token) // a name is a token
		l.findWinners(a, rules, s)
		if a.name == syntax.Wildcard {
			blocked = slices.DeleteFunc(slices.Clone(a.rules), func(r *rule) bool { return r.Kind == syntax.Allow || !r.wins })
		} else if len(a.rules) > 0 || !a.groups[0].allowsAll {
			l.checkLostRules(a, rules, blocked, s)
		}
		if google != nil {
			// Google reads some names differently, and then all verdicts may differ.
			if other, _ := google.Rules(a.token); other.Group() == rules.Group() {
				l.compareDialects(a, rules, other)
			}
		}
		a.rules = nil
	}
	if !l.stopped {
		l.reportLosers(groups)
	}
}

func (l *linter) readGroups() (groups []*group) {
	var at syntax.Position
	for r := range syntax.Records(l.text, syntax.Standard) {
		if at.Advance(r.Kind); at.Group > len(groups) {
			groups = append(groups, &group{})
		}
		if at.Group == 0 {
			continue
		}
		if g := groups[at.Group-1]; r.Kind.IsRule() && syntax.Obeys(syntax.Standard, r.Value()) {
			g.rules = append(g.rules, newRule(r))
		} else if r.Kind == syntax.Disallow && r.Value() == "" {
			g.allowsAll = true
		} else if name := syntax.Agent(syntax.Standard, r.Value()); r.Kind == syntax.UserAgent && name != "" {
			g.agents = append(g.agents, agent{name, keyOf(&r), at.Block})
		}
	}
	return groups
}

// checkSharing finds blocks that look like groups of their own but have no rule,
// and so take the Disallow rules below the next User-agent lines.
func (l *linter) checkSharing(g *group) {
	i := slices.IndexFunc(g.rules, func(r *rule) bool { return r.Kind == syntax.Disallow })
	if i < 0 || len(g.agents) == 0 {
		return
	}
	last, meant := g.agents[len(g.agents)-1].block, map[string]bool{}
	for _, a := range g.agents {
		if a.block == last {
			meant[strings.ToLower(a.name)] = true
		}
	}
	reported := last
	for _, a := range g.agents {
		if a.block != reported && !meant[strings.ToLower(a.name)] {
			reported = a.block
			l.report(a.at, "shared-group", `end this block with a rule, such as an empty "Disallow:"`,
				"only a rule ends a group, so %.40q also gets the rules from line %d on, such as %.60q", a.name, g.rules[0].Line, g.rules[i].Text)
		}
	}
}

// audiences returns the audiences of groups, that of the wildcard first.
func (l *linter) audiences(groups []*group) []*audience {
	var names []*audience
	byName, memberships := map[string]*audience{}, map[*audience][]byte{}
	for i, g := range groups {
		for _, named := range g.agents {
			a := byName[strings.ToLower(named.name)]
			if a == nil {
				a = &audience{agent: named, token: named.name}
				byName[strings.ToLower(named.name)], names = a, append(names, a)
			}
			if len(a.groups) == 0 || a.groups[len(a.groups)-1] != g {
				a.groups, memberships[a] = append(a.groups, g), binary.AppendUvarint(memberships[a], uint64(i))
			}
		}
	}
	if a := byName[syntax.Wildcard]; a != nil {
		for a.token = "ExampleBot"; byName[strings.ToLower(a.token)] != nil; {
			a.token += "x"
		}
		names = slices.Insert(names, 0, a)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(a *audience) bool {
		repeat := seen[string(memberships[a])]
		seen[string(memberships[a])] = true
		return repeat
	})
}

// checkLostRules finds the first of the wildcard's Disallow rules that a's own
// groups neither repeat nor overrule on purpose.
func (l *linter) checkLostRules(a *audience, rules *robotsvm.Rules, blocked []*rule, s sampler) {
	for _, r := range blocked {
		if l.outOfTime() {
			return
		}
		// To name a crawler when all others are shut out is to let it in.
		if d := rules.Decide(s.samples(r.outline)[0]); d.Allowed && r.standard.Specificity() > max(1, d.Specificity) && d.Reason != robotsvm.ReasonRobotsTxt {
			l.report(a.at, "lost-wildcard-rules", "repeat here the ones that should bind it",
				"%.40q follows only its own groups, so it may fetch what the * rules disallow, such as %.60q on line %d", a.name, r.Text, r.Line)
			return
		}
	}
}
