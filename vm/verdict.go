package vm

import (
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
)

// A Verdict is the outcome of a match. The zero Verdict allows nothing.
type Verdict struct {
	code    program.Code
	best    pattern.Rank
	allowed bool
	byRule  bool
}

func newVerdict(p *program.Layout, best pattern.Rank) Verdict {
	return Verdict{p.Code, best, best.Allows(), best.IsRule()}
}

// Allowed reports whether the crawler may fetch the target.
func (v Verdict) Allowed() bool { return v.allowed }

// Invalid reports whether the target is neither an absolute URL nor a path. Such
// a target is never allowed.
func (v Verdict) Invalid() bool { return v.best == pattern.Invalid }

// RobotsTxt reports whether the target is allowed because it is /robots.txt.
func (v Verdict) RobotsTxt() bool { return v.best == pattern.RobotsTxt }

// Winner returns the rule that decided, as a Rule describes it, or line 0 if none did.
func (v Verdict) Winner() (line, specificity int, text string) {
	if v.byRule {
		return v.code.Rule(v.best)
	}
	return
}

// A Rule is a line that matches a target, as robotsvm.Match describes it.
type Rule struct {
	Allow       bool
	Line        int
	Specificity int
	Text        string
}
