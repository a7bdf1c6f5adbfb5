// Package strict is for someone who is editing a robots.txt file: a tester that
// gives the exact dialect's answer or refuses the whole test, and a generator
// that writes either what the tester accepts or what real crawlers need.
package strict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/robotsvm/robotsvm"
)

// Limits bound what is edited. A zero field stands for its default. Lengths are
// in UTF-16 code units, as a browser counts them.
type Limits struct {
	Groups   int // default 16
	Lines    int // default 256; a final line end starts no line
	Document int // default 4,096
	Field    int // default 1,024: a token, pattern, Sitemap, tested URL or generator field
}

// DefaultLimits returns the defaults.
func DefaultLimits() Limits { return Limits{Groups: 16, Lines: 256, Document: 4096, Field: 1024} }

func (l Limits) orDefault() Limits {
	d := DefaultLimits()
	return Limits{cmp.Or(l.Groups, d.Groups), cmp.Or(l.Lines, d.Lines), cmp.Or(l.Document, d.Document), cmp.Or(l.Field, d.Field)}
}

// The inputs of Test, as a Fault names them.
const (
	InputDocument = "robots.txt"
	InputToken    = "token"
	InputURLs     = "urls" // the Line is the URL's number
)

// A Fault is one reason for a refusal.
type Fault struct {
	// Input is one of the inputs of Test, or a field of a Spec such as groups[0].allow.
	Input  string `json:"input"`
	Line   int    `json:"line"`   // from 1
	Column int    `json:"column"` // in characters, from 1
	Cause  string `json:"cause"`
	Mend   string `json:"mend,omitempty"`
}

// String returns "input:line:column: cause; mend".
func (f Fault) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d:%d: %s; %s", f.Input, f.Line, f.Column, f.Cause, f.Mend), "; ")
}

// A Refusal is the error that lists all faults found, in the order of the input.
type Refusal []Fault

func (r Refusal) Error() string {
	lines := make([]string, len(r))
	for i, f := range r {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Test returns the decision for each of urls, which are absolute URLs or paths.
// If anything is at fault, it decides nothing and the error is a [Refusal].
func Test(document []byte, token string, urls []string, limits Limits) ([]robotsvm.Decision, error) {
	rules, err := Compile(document, token, urls, limits)
	if err != nil {
		return nil, err
	}
	decisions := make([]robotsvm.Decision, len(urls))
	for i, url := range urls {
		decisions[i] = rules.Decide(url)
	}
	return decisions, nil
}

// Compile is Test for a caller who wants more than decisions: it returns the
// rules, once document, token and urls have all passed.
func Compile(document []byte, token string, urls []string, limits Limits) (*robotsvm.Rules, error) {
	c := checker{limits: limits.orDefault()}
	c.document(document)
	c.checkValue(place{InputToken, 1, 1}, token, tokenFaults)
	for i, url := range urls {
		c.checkValue(place{InputURLs, i + 1, 1}, url, urlFaults)
	}
	if c.faults != nil {
		return nil, c.faults
	}
	return robotsvm.Compile(document, token, robotsvm.WithDialect(robotsvm.Exact), robotsvm.WithMaxSize(robotsvm.MaxSize))
}

// A checker collects faults.
type checker struct {
	limits Limits
	faults Refusal
}

// A place is where a piece of text starts.
type place struct {
	input        string
	line, column int
}

func (c *checker) refuse(at place, cause, mend string) {
	c.faults = append(c.faults, Fault{at.input, at.line, at.column, cause, mend})
}

// overLimit refuses for passing the limit with the given field name.
func (c *checker) overLimit(at place, what string, limit int, unit, name string) {
	c.refuse(at, fmt.Sprintf("%s has more than %d %s", what, limit, unit),
		fmt.Sprintf("shorten it, or raise the limit (--max-%s, or Limits.%s in Go)", strings.ToLower(name), name))
}

// sortFrom puts the faults from index first on, which are of one input, in order.
func (c *checker) sortFrom(first int) {
	slices.SortStableFunc(c.faults[first:], func(a, b Fault) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
}

const units = "UTF-16 code units"

// fit returns how many bytes of s fit in limit UTF-16 code units.
func fit(s string, limit int) int {
	for i, r := range s {
		if limit -= utf16.RuneLen(r); limit < 0 {
			return i
		}
	}
	return len(s)
}
