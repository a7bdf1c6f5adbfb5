package filter

import (
	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/usage"
)

// A verdict is what comes of a row. For one row the greatest of its crawlers' counts.
type verdict uint8

const (
	allowed    verdict = iota
	restricted         // it may be fetched, but not for a use
	disallowed
	unknown
	invalid
)

var verdictNames = [...]string{"allowed", "restricted", "disallowed", "unknown", "invalid"}

// An outcome is a verdict with its reason.
type outcome uint8

const (
	noRule outcome = iota
	allowedByRule
	robotsTxt
	unavailable
	disallowedByRule
	unreachable
	noFile
	badRow
	notForUse // plus the usage.Use
)

var outcomes = [...]struct {
	verdict verdict
	reason  string
}{
	noRule:           {allowed, robotsvm.ReasonNoRule.String()},
	allowedByRule:    {allowed, robotsvm.ReasonRule.String()},
	robotsTxt:        {allowed, robotsvm.ReasonRobotsTxt.String()},
	unavailable:      {allowed, robotsvm.ReasonUnavailable.String()},
	disallowedByRule: {disallowed, robotsvm.ReasonRule.String()},
	unreachable:      {disallowed, robotsvm.ReasonUnreachable.String()},
	noFile:           {unknown, "no-file"},
	badRow:           {invalid, "bad-row"},

	notForUse + outcome(usage.Search):  {restricted, usage.Search.String()},
	notForUse + outcome(usage.AIInput): {restricted, usage.AIInput.String()},
	notForUse + outcome(usage.AITrain): {restricted, usage.AITrain.String()},
}

// outcomeOf takes a decision on a valid target.
func outcomeOf(d *robotsvm.Decision) outcome {
	switch {
	case !d.Allowed && d.Reason == robotsvm.ReasonRule:
		return disallowedByRule
	case !d.Allowed:
		return unreachable
	}
	return [...]outcome{robotsvm.ReasonRule: allowedByRule, robotsvm.ReasonRobotsTxt: robotsTxt, robotsvm.ReasonUnavailable: unavailable}[d.Reason]
}

func (o outcome) verdict() verdict { return outcomes[o].verdict }

func (o outcome) passes(allowUnknown bool) bool {
	return o.verdict() == allowed || o == noFile && allowUnknown
}
