package robotsvm

import (
	"time"
	"unsafe"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/normalize"
	"github.com/robotsvm/robotsvm/vm"
)

// Rules are what one robots.txt file tells one crawler. They are immutable and
// safe for any number of goroutines.
//
// A target is an absolute URL or a path that starts with '/'. Only its path and
// query are compared: the caller picks the Rules of the right origin.
type Rules struct {
	program   compile.Program
	dialect   Dialect
	unmatched Reason // for a valid target that no rule matches
	hasDelay  bool
	delay     time.Duration
	agent     string
}

// AllowAll returns the rules of a site whose robots.txt is unavailable, as after
// status 404 (RFC 9309 section 2.3.1.3).
func AllowAll() *Rules { return &Rules{unmatched: ReasonUnavailable} }

// DisallowAll returns the rules of a site whose robots.txt is unreachable, as
// after status 503 (RFC 9309 section 2.3.1.4). They allow only /robots.txt.
func DisallowAll() *Rules { return &Rules{unmatched: ReasonUnreachable} }

// Allowed reports whether the crawler may fetch target. An invalid target is
// never allowed. It allocates nothing for a target of up to 2 KiB.
func (r *Rules) Allowed(target string) bool {
	return verdict(r.match(target))
}

// Decide is Allowed with the grounds for the verdict.
func (r *Rules) Decide(target string) (d Decision) {
	best, reason := r.match(target)
	d.Allowed, d.Reason = verdict(best, reason), reason
	if best != 0 {
		d.Reason, d.Specificity = ReasonRule, best.Specificity()
		d.Line, d.Text = r.program.Code.Rule(best)
	}
	return d
}

// Matches returns every rule that matches target, the winner first and the rest
// by rank. No rule matches an invalid target, or /robots.txt where that is
// always allowed.
func (r *Rules) Matches(target string) []Match {
	path, reason := r.normalize(nil, target)
	if reason != r.unmatched {
		return nil
	}
	var matches []Match
	listed := make(map[int]bool) // in the Google dialect a line can stand for two patterns
	for _, rank := range vm.All(&r.program, path) {
		if line, text := r.program.Code.Rule(rank); !listed[line] {
			listed[line] = true
			matches = append(matches, Match{rank.IsAllow(), line, rank.Specificity(), text})
		}
	}
	return matches
}

// Path returns the path and query of target as they are compared, spelt as in a
// URL, or "" if target is invalid.
func (r *Rules) Path(target string) string {
	path, _ := r.normalize(nil, target)
	if r.dialect == Google {
		return path
	}
	return normalize.Format(path)
}

// Group tells which groups applied: those that name the returned token, as the
// caller spelt it; "*" for the wildcard groups; or "" for none.
func (r *Rules) Group() string { return r.agent }

// CrawlDelay returns the first valid Crawl-delay that the file gives for Group.
func (r *Rules) CrawlDelay() (delay time.Duration, ok bool) { return r.delay, r.hasDelay }

// Size returns the bytes of memory that r keeps alive, before the allocator rounds them up.
func (r *Rules) Size() int { return int(unsafe.Sizeof(*r)) + r.program.Size() }

// Program returns the compiled program as text, one state a line.
func (r *Rules) Program() string { return r.program.String() }

func verdict(best compile.Rank, reason Reason) bool {
	return best.Allows() && reason != ReasonInvalidTarget && reason != ReasonUnreachable
}

// match returns the winning rule or, if that is 0, the reason that decides.
func (r *Rules) match(target string) (compile.Rank, Reason) {
	if r.dialect != Google {
		// Most targets are settled before any byte that needs normalizing is reached.
		if tail := normalize.Tail(target); tail != "" && tail[0] == '/' && !mayBeRobotsTxt(tail) {
			if head := &r.program.Head; head.Decides(tail) {
				return head.Best, r.unmatched
			}
			if best, ok := vm.Try(&r.program, tail); ok {
				return best, r.unmatched
			}
		}
	}
	if len(target) <= shortTarget {
		var buf [2 * shortTarget]byte
		return r.matchNormalized(buf[:0], target)
	}
	return r.matchLong(target)
}

// Buffers on the stack come in two sizes because each must be cleared.
const (
	shortTarget = 192
	longTarget  = 2048
)

//go:noinline
func (r *Rules) matchLong(target string) (compile.Rank, Reason) {
	var buf [2 * longTarget]byte
	return r.matchNormalized(buf[:0], target)
}

func (r *Rules) matchNormalized(buf []byte, target string) (compile.Rank, Reason) {
	path, reason := r.normalize(buf, target)
	if reason != r.unmatched {
		return 0, reason
	}
	return vm.Run(&r.program, path), reason
}

// normalize returns the path of target in normal form, in buf if it has to be
// rewritten. The reason is r.unmatched unless the rules have no say.
func (r *Rules) normalize(buf []byte, target string) (path string, reason Reason) {
	if r.dialect == Google {
		if path = normalize.GoogleTail(target); path[0] != '/' {
			path = word.String(append(append(buf, '/'), path...))
		}
		return path, r.unmatched
	}
	if path = normalize.Tail(target); path == "" {
		return "", ReasonInvalidTarget
	}
	if !normalize.IsNormal(path) {
		path = word.String(normalize.AppendPath(buf, path))
	}
	if path == robotsTxt {
		return path, ReasonRobotsTxt
	}
	return path, r.unmatched
}

const robotsTxt = "/robots.txt"

// mayBeRobotsTxt is true for every spelling of /robots.txt, and for few other paths.
func mayBeRobotsTxt(tail string) bool {
	return len(tail) >= len(robotsTxt) && (tail[1] == '%' || tail[1] == 'r' && (tail[2] == 'o' || tail[2] == '%'))
}
