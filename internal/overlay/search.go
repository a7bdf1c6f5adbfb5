package overlay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A Difference is two rules that give opposite verdicts on some paths of Glob.
type Difference struct {
	Old, New Outcome
	Glob     string
}

// Lines are those of a rule on each side, or 0 for no rule.
type Lines struct{ Old, New int }

// A Search compares two sides that have one budget.
type Search struct {
	Old, New *Side
	Found    func(Difference) // is called once for each pair of deciding lines

	budget   *Budget
	decodes  bool // an escape is one octet
	stranger byte
	seen     map[Lines]bool
	doubts   []Lines
	url      []byte
	glob     []byte
}

// A contender is a shape that wins somewhere.
type contender struct {
	*Shape
	prefix  string       // of its Glob, up to the first star
	floor   pattern.Rank // the best rule of the other side that matches all that it does
	class   int
	side    *Side
	ignored bool
}

// The bits of a class.
const (
	isNew = 1 << iota
	allows
	// A rule that wins on the other side is no weaker than the floor. Of two rules with
	// opposite verdicts one is the stronger, so that one must be exposed: stronger than its floor.
	// A rule that both sides have never is.
	exposed
	classes
)

// pairShare keeps one pair from taking the budget of all the others.
const pairShare = 16

// Run finds the differences. It returns the pairs that it had to give up on, and whether it got to all.
func (s *Search) Run() (doubts []Lines, finished bool) {
	s.budget, s.decodes, s.seen = s.Old.budget, s.Old.dialect != syntax.Google, map[Lines]bool{}
	held := s.Old.held
	for c, ok := range s.New.held {
		held[c] = held[c] || ok
	}
	if s.stranger, finished = held.stranger(); !finished {
		return nil, false
	}

	// Two shapes meet only if one's prefix starts the other's. In sorted order, those
	// that start the present one form a stack.
	var stacks [classes][]*contender
	all := s.contenders()
	slices.SortFunc(all, func(a, b *contender) int {
		return cmp.Or(strings.Compare(a.prefix, b.prefix), a.Line-b.Line)
	})
	for _, c := range all {
		for class, stack := range stacks {
			for len(stack) > 0 && !strings.HasPrefix(c.prefix, stack[len(stack)-1].prefix) {
				stack = stack[:len(stack)-1]
			}
			if (class^c.class)&^exposed == isNew|allows && (class|c.class)&exposed != 0 {
				stack = s.meet(c, stack)
			}
			stacks[class] = stack
		}
		stacks[c.class] = append(stacks[c.class], c)
	}
	return slices.DeleteFunc(s.doubts, s.settled), !s.budget.Spent()
}

// contenders returns those of both sides, and finds the differences that take only one shape to show.
func (s *Search) contenders() (all []*contender) {
	store := make([]contender, 0, len(s.Old.Shapes)+len(s.New.Shapes))
	for class, side := range []*Side{s.Old, s.New} {
		for i := 0; i < len(side.Shapes) && !s.budget.Spent(); i++ {
			shape := &side.Shapes[i]
			if shape.Best.rank() != shape.rank {
				continue
			}
			s.glob = append(s.glob[:0], shape.Glob...)
			old, new := s.try(s.glob)
			c := contender{Shape: shape, prefix: firstRun(shape.Glob), floor: [...]Outcome{new, old}[class].rank(), class: class, side: side}
			if shape.allows {
				c.class |= allows
			}
			if c.rank.Strength() > c.floor.Strength() {
				c.class |= exposed
			}
			store = append(store, c)
			all = append(all, &store[len(store)-1])
		}
	}
	return all
}

// meet walks the overlays of c and each of its rivals, and returns those that are still of interest.
func (s *Search) meet(c *contender, rivals []*contender) []*contender {
	someIgnored := false
	for _, rival := range rivals {
		if !s.budget.Spend(1) {
			break
		} else if rival.rank < c.floor || c.rank < rival.floor {
			continue
		}
		if s.budget.Spend(stepsPerPair); c.side.ignores(c.Line) {
			break
		} else if rival.ignored = rival.side.ignores(rival.Line); rival.ignored {
			someIgnored = true
		} else if c.class&isNew != 0 {
			s.walkPair(rival.Shape, c.Shape)
		} else {
			s.walkPair(c.Shape, rival.Shape)
		}
	}
	if someIgnored && s.budget.Spend(len(rivals)) {
		return slices.DeleteFunc(rivals, func(rival *contender) bool { return rival.ignored })
	}
	return rivals
}

func (s *Search) walkPair(old, new *Shape) {
	w := walk{Search: s, old: old, new: new, floor: max(0, s.budget.left-s.budget.total/pairShare)}
	if s.settled(Lines{old.Line, new.Line}) || !endAlike(old.Glob, new.Glob) {
		return
	}
	if w.from(s.glob[:0], old.Glob, new.Glob); w.gaveUp && s.budget.Spend(stepsPerDifference) {
		s.doubts = append(s.doubts, Lines{old.Line, new.Line})
	}
}

// endAlike reports whether the last run of one glob ends the other's, as it must if they meet.
func endAlike(a, b string) bool {
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0 && a[i] != '*' && b[j] != '*'; i, j = i-1, j-1 {
		if a[i] != b[j] {
			return false
		}
	}
	return true
}

func (s *Search) settled(l Lines) bool {
	return s.seen[l] || s.Old.ignores(l.Old) || s.New.ignores(l.New)
}

// try judges the sample of glob, and reports any new difference that it shows.
func (s *Search) try(glob []byte) (old, new Outcome) {
	old, new = s.judge(s.sample(glob))
	if l := (Lines{old.Line, new.Line}); old.Allowed != new.Allowed && !s.settled(l) {
		s.seen[l] = true
		s.budget.Spend(stepsPerDifference)
		s.Found(Difference{old, new, string(glob)})
	}
	return old, new
}

// sample returns a URL for use until the next call.
func (s *Search) sample(glob []byte) string {
	s.url = appendSample(s.url[:0], word.String(glob), s.stranger)
	return word.String(s.url)
}

func (s *Search) judge(url string) (old, new Outcome) { return s.Old.Decide(url), s.New.Decide(url) }
