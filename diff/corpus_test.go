package diff_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

var dialects = []robotsvm.Dialect{robotsvm.Standard, robotsvm.Exact, robotsvm.Google}

func shuffle[T any](random *rand.Rand, s []T) {
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// shuffled returns body with its groups, and the rules in each, in another order.
func shuffled(random *rand.Rand, body []byte, d robotsvm.Dialect) string {
	type group struct{ head, rules []string }
	groups := []group{{}}
	var at syntax.Position
	for r := range syntax.Records(syntax.Decode(body, d), d) {
		if at.Advance(r.Kind); at.Group == len(groups) {
			groups = append(groups, group{})
		}
		if g := &groups[at.Group]; r.Kind.IsRule() {
			g.rules = append(g.rules, r.Text)
		} else {
			g.head = append(g.head, r.Text)
		}
	}
	if len(groups) > 2 {
		shuffle(random, groups[1:len(groups)-1]) // the last may have no rule to end it
	}
	all := []string{"#"}
	for _, g := range groups {
		shuffle(random, g.rules)
		all = append(append(all, g.head...), g.rules...)
	}
	return strings.Join(all, "\n")
}

// edited returns body with one rule changed, or "" if it has none.
func edited(random *rand.Rand, body []byte) string {
	text := syntax.Decode(body, syntax.Standard)
	rules := slices.DeleteFunc(slices.Collect(syntax.Records(text, syntax.Standard)), func(r syntax.Record) bool { return !r.Kind.IsRule() })
	if len(rules) == 0 {
		return ""
	}
	r := rules[random.IntN(len(rules))]
	value, opposite := r.Value(), (syntax.Allow + syntax.Disallow - r.Kind).Key()
	edits := []string{"", opposite + ": " + value, r.Text + "$", r.Text + "*/x", r.Key() + ": " + value[:len(value)/2], opposite + ": /*" + value}
	return text[:r.Offset] + edits[random.IntN(len(edits))] + text[r.Offset+len(r.Text):]
}

func TestRealFilesShuffled(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, h := range corpus.Real(t) {
		for _, d := range dialects {
			r := compare(t, string(h.Robots), shuffled(random, h.Robots, d), diff.Options{Dialect: d})
			// Of two delays for one crawler, the first counts.
			r.Changes = slices.DeleteFunc(r.Changes, func(c diff.Change) bool { return c.Key == "Crawl-delay" && c.Old != "" && c.New != "" })
			if !r.Same() {
				t.Errorf("%s, %v: %.300s", h.Name, d, summary(r))
			}
		}
	}
}

// TestRealFilesEdited checks each witness on the whole files, and that the host's own URLs show no other pair.
func TestRealFilesEdited(t *testing.T) {
	t.Parallel()
	random, found := rand.New(rand.NewPCG(3, 4)), 0
	for _, h := range corpus.Real(t) {
		new := edited(random, h.Robots)
		for _, d := range dialects {
			r := compare(t, string(h.Robots), new, diff.Options{Dialect: d})
			if found += len(r.Differences); r.Undecided != nil {
				t.Fatalf("%s, %v: %v", h.Name, d, r.Undecided)
			}
			judge := judgeOf(h.Robots, []byte(new), d)
			for _, want := range r.Differences {
				for _, name := range want.Agents {
					if old, new := judge(name, want.Witness); old != want.Old || new != want.New {
						t.Errorf("%s, %v: %+v, but %s gets %v and %v", h.Name, d, want, name, old, new)
					}
				}
			}
			for _, url := range h.URLs {
				if old, new := judge("*", url); old.Allowed != new.Allowed && !slices.ContainsFunc(r.Differences, func(d diff.Difference) bool {
					return d.Old == old && d.New == new && slices.Contains(d.Agents, "*")
				}) {
					t.Errorf("%s, %v: missed %s", h.Name, d, url)
				}
			}
		}
	}
	if found < 500 {
		t.Errorf("the edits made only %d differences", found)
	}
}

func judgeOf(old, new []byte, d robotsvm.Dialect) func(name, url string) (old, new diff.Verdict) {
	compiled := map[string][]*robotsvm.Rules{}
	return func(name, url string) (_, _ diff.Verdict) {
		var verdicts [2]diff.Verdict
		for i, body := range [][]byte{old, new} {
			if len(compiled[name]) == i {
				rules, _ := robotsvm.Compile(body, strings.Replace(name, "*", "not-named", 1), robotsvm.WithDialect(d))
				compiled[name] = append(compiled[name], rules)
			}
			v := compiled[name][i].Decide(url)
			verdicts[i] = diff.Verdict{Allowed: v.Allowed, Line: v.Line, Text: v.Text}
		}
		return verdicts[0], verdicts[1]
	}
}
