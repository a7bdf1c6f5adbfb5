// Package explain gathers all that the command and the page say about a URL, or about a difference.
package explain

import (
	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/uri"
	"github.com/robotsvm/robotsvm/usage"
)

// A Result is a verdict on a URL. Its JSON form is what check --json prints.
type Result struct {
	URL   string `json:"url"`
	Agent string `json:"agent,omitempty"` // set if there are several
	Outcome
	*Details
}

// An Outcome is a robotsvm.Decision in words.
type Outcome struct {
	Verdict     string          `json:"verdict"`
	Allowed     bool            `json:"allowed"`
	Reason      robotsvm.Reason `json:"reason"`
	Line        int             `json:"line"`
	Rule        string          `json:"rule"`
	Specificity int             `json:"specificity"`
}

// Details say how an Outcome came about.
type Details struct {
	Group   string       `json:"group"`
	Path    string       `json:"path"`
	Matches []Match      `json:"matches"`
	Google  *Outcome     `json:"google,omitempty"` // set if its verdict differs
	Usage   []Preference `json:"usage,omitempty"`
}

// A Preference is a usage.Preference for a use.
type Preference struct {
	Use    usage.Use    `json:"use"`
	Answer usage.Answer `json:"answer"`
	Line   int          `json:"line"`
	Text   string       `json:"record"`
}

// A Match is a robotsvm.Match.
type Match struct {
	Allow       bool   `json:"allow"`
	Line        int    `json:"line"`
	Specificity int    `json:"specificity"`
	Text        string `json:"rule"`
}

// IsTarget reports whether url is an absolute URL or a path.
func IsTarget(url string) bool { return uri.Tail(url) != "" }

// RefuseInvalid makes d say so if url is no target. The google dialect alone would make / of it.
func RefuseInvalid(d *robotsvm.Decision, url string) {
	if !IsTarget(url) {
		*d = robotsvm.Decision{Reason: robotsvm.ReasonInvalidTarget}
	}
}

// Verdict returns "allowed", "disallowed" or "invalid".
func Verdict(d *robotsvm.Decision) string {
	switch {
	case d.Allowed:
		return "allowed"
	case d.Reason == robotsvm.ReasonInvalidTarget:
		return "invalid"
	}
	return "disallowed"
}

// Grounds returns the winning rule, or a cause that overrides the rules, or "".
func Grounds(d *robotsvm.Decision) string {
	switch d.Reason {
	case robotsvm.ReasonInvalidTarget:
		return "neither an absolute URL nor a path that starts with /"
	case robotsvm.ReasonRobotsTxt:
		return "/robots.txt is always allowed"
	}
	return d.Text
}

// NewOutcome returns d in words.
func NewOutcome(d robotsvm.Decision) Outcome {
	return Outcome{Verdict(&d), d.Allowed, d.Reason, d.Line, d.Text, d.Specificity}
}

// A Crawler is what a file tells one crawler, as we read it and as Google does.
type Crawler struct {
	rules, google *robotsvm.Rules
	preferences   *usage.Preferences
}

// NewCrawler takes the rules of one file for one crawler, the second in the Google dialect.
func NewCrawler(rules, google *robotsvm.Rules) *Crawler {
	return &Crawler{rules, google, usage.Of(rules)}
}

// Brief is Explain without the path and the matches.
func (c *Crawler) Brief(url string) Result {
	d := c.rules.Decide(url)
	RefuseInvalid(&d, url)
	r := Result{URL: url, Outcome: NewOutcome(d), Details: &Details{Group: c.rules.Group(), Matches: []Match{}}}
	if r.Reason == robotsvm.ReasonInvalidTarget {
		return r
	}
	if other := c.google.Decide(url); other.Allowed != r.Allowed {
		r.Google = new(NewOutcome(other))
	}
	for use := range usage.AITrain + 1 {
		if p := c.preferences.Decide(url, use); p.Answer != usage.Unstated && r.Allowed {
			r.Usage = append(r.Usage, Preference{use, p.Answer, p.Line, p.Text})
		}
	}
	return r
}

// Explain returns the verdict on url, with all its Details.
func (c *Crawler) Explain(url string) Result {
	r := c.Brief(url)
	if r.Reason != robotsvm.ReasonInvalidTarget {
		r.Path = c.rules.Path(url)
		for _, m := range c.rules.Matches(url) {
			r.Matches = append(r.Matches, Match(m))
		}
	}
	return r
}
