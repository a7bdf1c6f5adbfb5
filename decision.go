package robotsvm

import "fmt"

// A Decision is a verdict with its grounds.
type Decision struct {
	Allowed bool
	Reason  Reason

	// The winning rule, if Reason is ReasonRule; otherwise zero.
	Line        int    // from 1
	Specificity int    // see Match
	Text        string // the line as written, less comment and outer white space
}

// A Match is a rule that matches a target.
type Match struct {
	Allow bool // an Allow line, not a Disallow line
	Line  int  // from 1
	// Specificity is the number of literal octets in the pattern; in the Google
	// dialect, its length. The highest wins, then Allow, then the earliest line.
	Specificity int
	Text        string // the line as written, less comment and outer white space
}

// A Reason says what a Decision rests on.
type Reason uint8

const (
	ReasonNoRule        Reason = iota // allowed: no rule matches
	ReasonRule                        // a rule won
	ReasonRobotsTxt                   // allowed: the target is /robots.txt
	ReasonInvalidTarget               // not allowed: the target is neither an absolute URL nor a path
	ReasonUnavailable                 // allowed: the site has no robots.txt; see AllowAll
	ReasonUnreachable                 // not allowed: its robots.txt could not be fetched; see DisallowAll
)

var reasonNames = [...]string{"no-rule", "rule", "robots-txt", "invalid-target", "unavailable", "unreachable"}

// String returns a stable name for r, such as "no-rule".
func (r Reason) String() string {
	if int(r) >= len(reasonNames) {
		return fmt.Sprintf("Reason(%d)", r)
	}
	return reasonNames[r]
}

// MarshalText returns r.String().
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }
