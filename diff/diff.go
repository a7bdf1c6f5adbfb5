// Package diff tells exactly what a change to a robots.txt file does. It decides over
// all URLs, not samples, and for every crawler. docs/diff.md describes the method.
package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/overlay"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// DefaultMaxSteps is a few seconds' work, and far more than real files need.
const DefaultMaxSteps = 500_000_000

// Options say what is compared. The zero value is every crawler, in the standard dialect.
type Options struct {
	Dialect  robotsvm.Dialect
	Agents   []string // if any, only these: product tokens, or "*" for a crawler that no group names
	MaxSize  int      // of each file; by default robotsvm.DefaultMaxSize
	MaxSteps int      // the budget; by default DefaultMaxSteps
}

// A Report says how two files differ. In its lists of crawlers, "*" is any that neither file names.
type Report struct {
	Differences []Difference // by crawlers, then those that block first, then by line
	Changes     []Change
	Undecided   []Doubt
	Steps       int // of the budget that were spent
}

// Same reports whether the files are proved to tell each crawler the same.
func (r *Report) Same() bool { return len(r.Differences)+len(r.Changes)+len(r.Undecided) == 0 }

// A Difference is a pair of deciding lines with opposite verdicts. The engine has confirmed it on
// Witness, for each of Agents. A pair is listed again only for crawlers that need another witness.
type Difference struct {
	Agents  []string `json:"agents"`
	Witness string   `json:"witness"` // a URL at https://example.com
	Old     Verdict  `json:"old"`
	New     Verdict  `json:"new"`
}

// A Verdict is what one file says of a witness.
type Verdict struct {
	Allowed bool   `json:"allowed"`
	Line    int    `json:"line"` // 0 if no rule matches
	Text    string `json:"-"`    // the rule as written
}

// A Doubt is a part of the comparison that was not finished, and may hide differences.
type Doubt struct {
	Agents []string
	// OldLine and NewLine are two rules that overlap in too many ways. If both are 0, the doubt is about all rules.
	OldLine, NewLine int
}

// Compare returns what changes from the file old to the file new. Past the budget, or
// once ctx is done, the report has what was found until then, and says what is undecided.
//
// The errors are [robotsvm.ErrTooLarge], [robotsvm.ErrToken] and an unknown dialect.
func Compare(ctx context.Context, old, new []byte, opts Options) (*Report, error) {
	maxSize, steps := min(cmp.Or(opts.MaxSize, robotsvm.DefaultMaxSize), robotsvm.MaxSize), cmp.Or(opts.MaxSteps, DefaultMaxSteps)
	if err := cmp.Or(syntax.CheckFile(old, opts.Dialect, maxSize), syntax.CheckFile(new, opts.Dialect, maxSize)); err != nil {
		return nil, err
	}
	for _, name := range opts.Agents {
		if err := syntax.CheckTokens(name, nil); err != nil && name != syntax.Wildcard {
			return nil, err
		}
	}
	if slices.Equal(old, new) {
		return &Report{}, nil
	}
	c := comparison{
		old: syntax.NewDirectory(old, opts.Dialect), new: syntax.NewDirectory(new, opts.Dialect),
		budget: overlay.NewBudget(ctx, steps), differences: map[overlay.Lines][]int{}, changes: map[[3]string]int{},
	}
	var unfinished []string
	for _, names := range c.audiences(opts.Agents) {
		if c.budget.Spent() || !c.compareFor(names) {
			unfinished = append(unfinished, names...)
		}
	}
	if unfinished != nil {
		c.Undecided = append(c.Undecided, Doubt{Agents: unfinished})
	}
	c.compareSitemaps()
	c.sort()
	c.Steps = max(steps, 0) - c.budget.Left()
	report := c.Report
	return &report, nil
}

type comparison struct {
	Report
	old, new    *syntax.Directory
	budget      *overlay.Budget
	differences map[overlay.Lines][]int // places in the Report
	changes     map[[3]string]int       // likewise, by key and texts
}

// audiences sorts names, or else all that there are, into classes that each file tells the same.
func (c *comparison) audiences(names []string) (classes [][]string) {
	if len(names) == 0 {
		names = slices.Concat([]string{syntax.Wildcard}, c.new.Names, c.old.Names)
	}
	places := map[[2]string]int{}
	for _, name := range syntax.Distinct(slices.Clone(names)) {
		key := [2]string{c.old.Audience(name), c.new.Audience(name)}
		i, ok := places[key]
		if !ok {
			i, places[key], classes = len(classes), len(classes), append(classes, nil)
		}
		classes[i] = append(classes[i], name)
	}
	return classes
}

// stepsPerName pays for a name in a list of the report, and so bounds its size.
const stepsPerName = 100

// compareFor compares the files for one audience, and reports whether it got to the end.
func (c *comparison) compareFor(names []string) bool {
	old, new := c.old.Excerpt(names[0]), c.new.Excerpt(names[0])
	c.budget.Spend(old.Len() + new.Len())
	c.compareRecords(names, old, new)
	if slices.EqualFunc(old.Rules, new.Rules, func(a, b syntax.Rule) bool { return a.Allow == b.Allow && old.Value(a) == new.Value(b) }) {
		return !c.budget.Spent()
	}
	s := overlay.Search{Old: overlay.NewSide(old, overlay.Normal, c.budget), New: overlay.NewSide(new, overlay.Normal, c.budget)}
	s.Found = func(d overlay.Difference) { c.add(names, &s, d) }
	doubts, finished := s.Run()
	for _, l := range doubts {
		c.Undecided = append(c.Undecided, Doubt{names, l.Old, l.New})
	}
	return finished
}

func (c *comparison) add(names []string, s *overlay.Search, d overlay.Difference) {
	c.budget.Spend(stepsPerName * len(names))
	lines := overlay.Lines{Old: d.Old.Line, New: d.New.Line}
	for _, i := range c.differences[lines] {
		if known := &c.Differences[i]; s.Shows(known.Witness, d) {
			known.Agents = append(known.Agents, names...)
			return
		}
	}
	c.differences[lines] = append(c.differences[lines], len(c.Differences))
	c.Differences = append(c.Differences, Difference{slices.Clone(names), s.Witness(d), verdict(d.Old), verdict(d.New)})
}

// verdict copies the text, which would keep a whole program alive.
func verdict(o overlay.Outcome) Verdict { return Verdict{o.Allowed, o.Line, strings.Clone(o.Text)} }

func (c *comparison) sort() {
	blocks := func(d *Difference) int {
		if d.New.Allowed {
			return 0
		}
		return 1
	}
	slices.SortFunc(c.Differences, func(a, b Difference) int {
		return cmp.Or(slices.Compare(a.Agents, b.Agents), blocks(&b)-blocks(&a), a.New.Line-b.New.Line, a.Old.Line-b.Old.Line)
	})
}
