package overlay

import (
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
	Skip     func(Lines) bool // if not nil, it tells pairs that are of no interest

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
	prefix string       // of its Glob, up to the first star
	floor  pattern.Rank // the best rule of the other side that matches all that it does
	class  int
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
	slices.SortStableFunc(all, func(a, b *contender) int { return strings.Compare(a.prefix, b.prefix) })
	for _, c := range all {
		for class, stack := range stacks {
			for len(stack) > 0 && !strings.HasPrefix(c.prefix, stack[len(stack)-1].prefix) {
				stack = stack[:len(stack)-1]
			}
			stacks[class] = stack
			if (class^c.class)&^exposed == isNew|allows && (class|c.class)&exposed != 0 {
				s.meet(c, stack)
			}
		}
		stacks[c.class] = append(stacks[c.class], c)
	}
	return slices.DeleteFunc(s.doubts, func(l Lines) bool { return s.seen[l] }), !s.budget.Spent()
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
			c := contender{shape, firstRun(shape.Glob), [...]Outcome{new, old}[class].rank(), class}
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

// meet walks the overlays of c and each of its rivals.
func (s *Search) meet(c *contender, rivals []*contender) {
	if !s.budget.Spend(len(rivals)) {
		return
	}
	for _, rival := range rivals {
		if rival.rank < c.floor || c.rank < rival.floor {
			continue
		}
		w := walk{Search: s, old: c.Shape, new: rival.Shape, floor: max(0, s.budget.left-s.budget.total/pairShare)}
		if c.class&isNew != 0 {
			w.old, w.new = w.new, w.old
		}
		if !s.budget.Spend(stepsPerPair) {
			return
		}
		if s.settled(w.old, w.new) || !endAlike(c.Glob, rival.Glob) {
			continue
		}
		if w.from(s.glob[:0], w.old.Glob, w.new.Glob); w.gaveUp && !s.budget.Spent() {
			s.budget.Spend(stepsPerDifference)
			s.doubts = append(s.doubts, Lines{w.old.Line, w.new.Line})
		}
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

func (s *Search) settled(old, new *Shape) bool {
	l := Lines{old.Line, new.Line}
	return s.seen[l] || s.Skip != nil && s.Skip(l)
}

// try judges the sample of glob, and reports any new difference that it shows.
func (s *Search) try(glob []byte) (old, new Outcome) {
	old, new = s.judge(s.sample(glob))
	if l := (Lines{old.Line, new.Line}); old.Allowed != new.Allowed && !s.seen[l] && (s.Skip == nil || !s.Skip(l)) {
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
