// Package overlay finds all the ways in which two sets of rules give opposite verdicts.
//
// Determinizing both would explode on real files, and there is no need. Take a stranger: an
// octet that no pattern holds, so that only a star can match it. Say that rule a decides a path
// on one side, and b on the other. Put the stranger wherever both are in a star, in place of
// all that their literals do not cover. Both still match, and no new rule does, so they still
// decide. It is thus enough to try the overlays of a and b: their literal runs in every order,
// apart or overlapping. The engine judges each.
//
// A pair with m and n stars can have some 2^(m+n) overlays, so all work is paid for from a
// Budget. Package diff tests the search against brute force.
package overlay

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
)

// maxDepth bounds the stack. It takes about as many stars in both rules to reach it.
const maxDepth = 1000

// A walk goes through the overlays of two shapes, until it finds one that they decide.
type walk struct {
	*Search
	old, new *Shape
	floor    int // it gives up when the budget is down to this
	depth    int
	gaveUp   bool
}

// from tries the overlays that start with glob and go on with those of a and b, which are
// what is left of the two shapes in either order. It reports whether the walk is over.
func (w *walk) from(glob []byte, a, b string) bool {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] && a[n] != octet.Star {
		n++
	}
	if w.budget.Spend(stepsPerBranch + n); w.budget.left < w.floor || w.depth > maxDepth {
		w.gaveUp = true
		return true
	}
	w.depth++
	defer func() { w.depth-- }()

	glob, a, b = append(glob, a[:n]...), a[n:], b[n:]
	if b == "*" || !atStar(a) {
		a, b = b, a
	}
	switch {
	case a == "*" || a == "" && b == "":
		w.try(append(glob, b...))
		return w.settled(Lines{w.old.Line, w.new.Line})
	case !atStar(a) || b == "":
		return false
	case atStar(b):
		return w.fromStars(glob, a, b)
	}
	return w.fromRun(glob, a, b)
}

func atStar(glob string) bool { return glob != "" && glob[0] == octet.Star }

// fromStars is from where both are at a star, with a run after it. One run or the other starts first.
func (w *walk) fromStars(glob []byte, a, b string) bool {
	if strings.Count(a, "*")+strings.Count(b, "*") > 4 && (w.beaten(append(glob, a...)) || w.beaten(append(glob, b...))) {
		return false
	}
	if lateness(b[1:]) < lateness(a[1:]) {
		a, b = b, a
	}
	glob = append(glob, octet.Star)
	n := 1 + w.octetLen(b[1:]) // that both start together is part of the first case
	return w.from(glob, a[1:], b) || w.from(append(glob, b[1:n]...), a, b[n:])
}

// fromRun is from where a is at a star, with a run after it, and b is in a run. That of a starts
// at one of its octets, or after it. The order is that in which URLs look best.
func (w *walk) fromRun(glob []byte, a, b string) bool {
	next, run := firstRun(a[1:]), firstRun(b)
	startInRun := func(whole bool) bool {
		for i := 0; i < len(run); i += w.octetLen(run[i:]) {
			n := min(len(next), len(run)-i)
			if w.budget.Spend(1 + n/bytesPerStep); w.budget.left < w.floor {
				w.gaveUp = true
				return true
			}
			if (n == len(next)) == whole && run[i:i+n] == next[:n] && w.from(append(glob, run[:i]...), a[1:], b[i:]) {
				return true
			}
		}
		return false
	}
	return startInRun(true) || w.from(append(glob, run...), a, b[len(run):]) || startInRun(false)
}

func firstRun(glob string) string { return glob[:pattern.NextStar(glob)] }

// octetLen returns the length of the octet that starts run.
func (w *walk) octetLen(run string) int {
	if _, ok := octet.Unescape(run); ok && w.decodes {
		return len("%HH")
	}
	return 1
}

// beaten reports whether a rule that outranks one of the pair matches all that glob does.
func (w *walk) beaten(glob []byte) bool {
	old, new := w.judge(w.sample(glob))
	return old.rank() > w.old.rank || new.rank() > w.new.rank
}

// The places of runs in a usual URL.
const (
	inFolders = iota
	inName
	inExtension
	atQuery
	inQuery
)

// lateness returns the place of the first run of glob.
func lateness(glob string) int {
	switch run := firstRun(glob); {
	case run[0] == '/':
		return inFolders
	case strings.Contains(run, "?"):
		return atQuery
	case strings.ContainsAny(run, "&="):
		return inQuery
	case run[0] == '.':
		return inExtension
	}
	return inName
}
