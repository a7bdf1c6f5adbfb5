package lint

// This file finds who gets which rules, and where that is not what was meant.

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/robotsvm/robotsvm/internal/overlay"
	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

type group struct {
	agents  []agent
	names   map[string]bool // of the agents, in lower case
	rules   []rule
	isLast  bool
	keepers int // the rules that no mend takes away: the empty ones, and those that win
}

type agent struct {
	*syntax.Record
	name     string
	newBlock bool // some other record stands between it and the last
	apart    bool // that, a blank line or a comment does
}

type rule struct {
	*syntax.Record
	group *group

	wins     bool // for some crawler
	beatenBy int  // the line of a rule that beats it for one
}

func (r *rule) isKeeper() bool { return r.wins || r.Value() == "" }

// endsGroup reports whether the next group might join that of r without it.
func (r *rule) endsGroup() bool {
	if r.isKeeper() {
		return !r.group.isLast && r.group.keepers == 1
	}
	return !r.group.isLast && r.group.keepers == 0 && r == &r.group.rules[0]
}

func (l *linter) readGroups() {
	var at syntax.Position
	l.rules = make([]rule, 0, len(l.records)) // it never moves
	for i := range l.records {
		r, block := &l.records[i], at.Block
		if at.Advance(r.Kind); at.Group > len(l.groups) {
			l.groups = append(l.groups, &group{names: map[string]bool{}, rules: l.rules[len(l.rules):]})
		}
		if at.Group == 0 {
			continue
		}
		if g := l.groups[at.Group-1]; r.Kind.IsRule() {
			l.rules, g.rules = append(l.rules, rule{Record: r, group: g}), g.rules[:len(g.rules)+1]
		} else if r.Kind == syntax.UserAgent {
			a := agent{Record: r, name: syntax.Agent(syntax.Standard, r.Value()), newBlock: at.Block != block}
			a.apart = a.newBlock || r.Line > l.records[i-1].Line+1
			g.agents, g.names[strings.ToLower(a.name)] = append(g.agents, a), true
		}
	}
	if l.groups != nil {
		l.groups[len(l.groups)-1].isLast = true
	}
	seen := map[string]bool{}
	for _, name := range slices.Concat([]string{syntax.Wildcard}, l.standard.Names) {
		if key := l.standard.Audience(name); !seen[key] {
			seen[key], l.audiences = true, append(l.audiences, name)
		}
	}
}

// ruleAt returns the rule on a line, or nil.
func (l *linter) ruleAt(line int) *rule {
	if i, ok := sort.Find(len(l.rules), func(i int) int { return line - l.rules[i].Line }); ok {
		return &l.rules[i]
	}
	return nil
}

func blocks(r rule) bool {
	return r.Kind == syntax.Disallow && syntax.Obeys(syntax.Standard, r.Value())
}

func blocksAll(r rule) bool { return r.Kind == syntax.Disallow && spelling.IsWholeSite(r.Value()) }

func isSearchEngine(name string) bool {
	return strings.EqualFold(name, "Googlebot") || strings.EqualFold(name, "Bingbot")
}

// checkSharing finds User-agent lines that look like a group of their own but have no rule,
// and so take the Disallow rules below the next ones.
func (l *linter) checkSharing() {
	var wildcard []rule
	for _, g := range l.groups {
		if g.names[syntax.Wildcard] {
			wildcard = append(wildcard, g.rules...)
		}
	}
	// An empty rule would let a crawler into what the owner keeps all others out of.
	isGuarded := slices.ContainsFunc(wildcard, blocks) && !slices.ContainsFunc(wildcard, blocksAll)
	for _, g := range l.groups {
		worst := slices.IndexFunc(g.rules, blocksAll)
		shutsAll := worst >= 0
		if !shutsAll {
			worst = slices.IndexFunc(g.rules, blocks)
		}
		if worst < 0 {
			continue
		}
		for a, next := range g.strays(shutsAll) {
			f := l.report(keyOf(a.Record), "shared-group", fmt.Sprintf(`put "Disallow:" above line %d`, next.Line),
				"only a rule ends a group, so %.40q also gets the rules from line %d on, such as %.60q", a.name, g.rules[0].Line, g.rules[worst].Text)
			if isGuarded && !g.names[syntax.Wildcard] {
				f.Mend = fmt.Sprintf("put a copy of the * rules, which start on line %d, above line %d", wildcard[0].Line, next.Line)
			}
			if shutsAll {
				f.Message += l.effect(next.Offset, next.Offset, "Disallow:\n", a.name)
			}
		}
	}
}

// strays yields an agent for each part of the User-agent lines of g that its rules were probably not meant for, and the first of the next part.
func (g *group) strays(shutsAll bool) func(yield func(a, next agent) bool) {
	return func(yield func(a, next agent) bool) {
		// From the last up, since the rules were meant for the names nearest to them.
		meant, forEngine := map[string]bool{}, false
		var next, stray agent
		inLastPart, inLastBlock := true, true
		for _, a := range slices.Backward(g.agents) {
			switch name := strings.ToLower(a.name); {
			case name == "" || meant[name]:
			case meant[syntax.Wildcard] && !shutsAll: // without these lines it would get the same
			case !inLastBlock, !inLastPart && (name == syntax.Wildcard || shutsAll && !forEngine && isSearchEngine(name)):
				stray = a
			default: // many lists have a blank line or a comment for each name
				meant[name], forEngine = true, forEngine || isSearchEngine(name)
			}
			if a.newBlock || a.apart && inLastBlock {
				if stray.Record != nil && !yield(stray, next) {
					return
				}
				next, stray, inLastPart, inLastBlock = a, agent{}, false, inLastBlock && !a.newBlock
			}
		}
	}
}

// checkLostRules finds the first of the wildcard's Disallow rules that the groups of a name
// neither repeat nor overrule on purpose.
func (l *linter) checkLostRules(name string, e *syntax.Excerpt, wildcard *overlay.Side) {
	_, _, records := syntax.Open(e.File)
	if len(e.Rules) == 0 && slices.ContainsFunc(records, func(r syntax.Record) bool { return r.Kind == syntax.Disallow && r.Value() == "" }) {
		return // it says that it allows all
	}
	if slices.ContainsFunc(e.Rules, func(r syntax.Rule) bool { return !r.Allow && spelling.IsWholeSite(e.Value(r)) }) {
		return // what it may fetch, an Allow line says
	}
	own := overlay.Compile(e, l.budget)
	for _, s := range wildcard.Shapes {
		// To name a crawler when all others are shut out is to let it in.
		if !l.budget.Spend(1) || s.Best.Line != s.Line || s.Best.Allowed || s.Best.Specificity <= 1 {
			continue
		}
		url := overlay.Example(s.Glob, "x")
		if o := own.Decide(url); !o.Allowed || o.Specificity >= s.Best.Specificity || wildcard.Decide(url).Allowed {
			continue
		}
		a := &records[slices.IndexFunc(records, func(r syntax.Record) bool {
			return r.Kind == syntax.UserAgent && syntax.Agent(syntax.Standard, r.Value()) == name
		})]
		if l.isFirst(a.Line, "lost-wildcard-rules", "") {
			l.report(keyOf(a), "lost-wildcard-rules", fmt.Sprintf("copy line %d into its group, with any others that should bind it", s.Line),
				"%.40q follows only its own groups, so it may fetch what the * rules disallow, such as %.120s", name, url)
		}
		return
	}
}

// checkAudiences holds the rules of each crawler against those for *, and against Google's reading.
func (l *linter) checkAudiences() {
	var wildcard *overlay.Side
	google := l.newGoogleCheck()
	for _, name := range l.audiences {
		if l.budget.Spent() {
			return
		}
		e := l.standard.Excerpt(name)
		if name == syntax.Wildcard && len(l.audiences) > 1 {
			wildcard = overlay.NewSide(e, overlay.Normal, l.budget)
		} else if name != syntax.Wildcard {
			l.checkLostRules(name, e, wildcard)
		}
		if !l.isUTF16 { // or every rule would differ
			google.compare(name, e)
		}
	}
}
