package robotsvm

import (
	"time"
	"unsafe"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/normalize"
	"github.com/robotsvm/robotsvm/vm"
)

// Rules are what one robots.txt file tells one crawler. They are immutable and
// safe for any number of goroutines.
//
// A target is an absolute URL or a path that starts with '/'. Only its path and
// query are compared: the caller picks the Rules of the right origin.
type Rules struct {
	program compile.Program
}

// AllowAll returns the rules of a site whose robots.txt is unavailable, as after
// status 404 (RFC 9309 section 2.3.1.3).
func AllowAll() *Rules { return &Rules{program.Without(pattern.NoFile)} }

// DisallowAll returns the rules of a site whose robots.txt is unreachable, as
// after status 503 (RFC 9309 section 2.3.1.4). They allow only /robots.txt.
func DisallowAll() *Rules { return &Rules{program.Without(pattern.Refused)} }

// Allowed reports whether the crawler may fetch target. An invalid target is
// never allowed. It allocates nothing for a target of up to 2 KiB, unless the
// match is a hard one: see [Rules.Size].
func (r *Rules) Allowed(target string) bool { return vm.Match(&r.program, target).Allowed() }

// Decide is Allowed with the grounds for the verdict.
func (r *Rules) Decide(target string) (d Decision) {
	v := vm.Match(&r.program, target)
	d.Allowed = v.Allowed()
	switch line, specificity, text := v.Winner(); {
	case line != 0:
		d.Reason, d.Line, d.Specificity, d.Text = ReasonRule, line, specificity, text
	case v.Invalid():
		d.Reason = ReasonInvalidTarget
	case v.RobotsTxt():
		d.Reason = ReasonRobotsTxt
	case r.layout().Head.Best == pattern.NoFile:
		d.Reason = ReasonUnavailable
	case r.layout().Head.Best == pattern.Refused:
		d.Reason = ReasonUnreachable
	}
	return d
}

// Matches returns every rule that matches target, the winner first and the rest
// by rank. No rule matches an invalid target, or /robots.txt where that is
// always allowed.
func (r *Rules) Matches(target string) (matches []Match) {
	for _, rule := range vm.MatchAll(&r.program, target) {
		matches = append(matches, Match(rule))
	}
	return matches
}

// Path returns the path and query of target as they are compared, spelt as in a
// URL, or "" if target is invalid.
func (r *Rules) Path(target string) string {
	d := r.layout().Dialect
	return normalize.Format(string(normalize.AppendPath(nil, target, d)), d)
}

// Group tells which groups applied: those that name the returned token, as the
// caller spelt it; "*" for the wildcard groups; or "" for none.
func (r *Rules) Group() string { return r.layout().Agent() }

// CrawlDelay returns the first valid Crawl-delay that the file gives for Group.
func (r *Rules) CrawlDelay() (delay time.Duration, ok bool) { return r.layout().Delay() }

// UsageRecords returns the Content-Signal and Content-Usage records that the file
// gives for Group or above all groups, in order and without Agents. Package usage
// says what they mean.
func (r *Rules) UsageRecords() (records []Record) {
	r.layout().EachUsage(func(line int, key, value string) {
		records = append(records, Record{Key: key, Value: value, Line: line})
	})
	return records
}

// Size returns the bytes of memory that r keeps alive, before the allocator rounds
// them up. It can grow once, by less than 1 MiB: the first match that a file's
// wildcards make hard builds a table, and all later ones use it.
func (r *Rules) Size() int { return int(unsafe.Sizeof(*r)) + r.layout().Size() }

// Program returns the compiled program as text, one state a line.
func (r *Rules) Program() string { return r.program.String() }

func (r *Rules) layout() *program.Layout { return program.Open(&r.program) }
