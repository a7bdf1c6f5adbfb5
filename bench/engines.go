package main

import (
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/oracle"
	"github.com/robotsvm/robotsvm/syntax"
)

// A matcher holds one file's rules for workload.Agent.
type matcher interface {
	Allowed(path string) bool
}

// An engine is a robots.txt implementation. To add one, write its compile
// function and list it in engines.
type engine struct {
	name    string
	compile func(robots []byte) (matcher, error)
	// A wrong answer from one of our own engines fails the run; a peer's is counted.
	own bool
	// maxFile is the size of the largest file that it is timed on, or 0 for any.
	maxFile int
}

var (
	ours    = &engine{name: "robotsvm", own: true, compile: compileOurs}
	engines = []*engine{
		ours,
		{name: "temoto", compile: compileTemoto},
		{name: "linear", compile: compileLinear},
		{name: "oracle", compile: compileOracle, own: true, maxFile: 200 << 10},
	}
)

func compileOurs(robots []byte) (matcher, error) {
	return robotsvm.Compile(robots, workload.Agent)
}

// decider is robotsvm asked through Decide.
type decider struct{ rules *robotsvm.Rules }

func (d decider) Allowed(path string) bool { return d.rules.Decide(path).Allowed }

type temotoMatcher struct{ group *robotstxt.Group }

func compileTemoto(robots []byte) (matcher, error) {
	data, err := robotstxt.FromBytes(robots)
	if err != nil {
		return nil, err
	}
	return temotoMatcher{data.FindGroup(workload.Agent)}, nil
}

func (m temotoMatcher) Allowed(path string) bool { return m.group.Test(path) }

type oracleMatcher struct{ oracle.File }

func compileOracle(robots []byte) (matcher, error) {
	return &oracleMatcher{oracle.Read(oracle.Standard, robots, workload.Agent)}, nil
}

func (m *oracleMatcher) Allowed(path string) bool { return m.Decide(path).Allowed }

// linear is the hard baseline: rule after rule, as tightly as the standard
// library allows. It borrows our parser and normalizes nothing.
type linear struct{ rules []linearRule }

type linearRule struct {
	prefix   string
	runs     []string // what follows each star
	rank     int      // twice the specificity, plus one for Allow
	anchored bool
}

func compileLinear(robots []byte) (matcher, error) {
	var s syntax.Selection
	s.Reset(syntax.Standard, workload.Agent, nil)
	text := syntax.Decode(robots, syntax.Standard)
	s.Read(text)
	m := &linear{make([]linearRule, len(s.Rules))}
	for i, rule := range s.Rules {
		pattern, anchored := strings.CutSuffix(text[rule.Pattern:rule.End], "$")
		prefix, rest, wild := strings.Cut(pattern, "*")
		r := linearRule{prefix: prefix, anchored: anchored}
		if wild {
			r.runs = strings.Split(rest, "*")
		}
		if r.rank = 2 * (len(pattern) - len(r.runs)); rule.Allow {
			r.rank++
		}
		m.rules[i] = r
	}
	return m, nil
}

func (m *linear) Allowed(path string) bool {
	best := -1
	for i := range m.rules {
		if r := &m.rules[i]; r.rank > best && strings.HasPrefix(path, r.prefix) && r.matchesRest(path[len(r.prefix):]) {
			best = r.rank
		}
	}
	return best&1 != 0 || path == "/robots.txt"
}

func (r *linearRule) matchesRest(rest string) bool {
	for i, run := range r.runs {
		if r.anchored && i == len(r.runs)-1 {
			return strings.HasSuffix(rest, run)
		}
		at := strings.Index(rest, run)
		if at < 0 {
			return false
		}
		rest = rest[at+len(run):]
	}
	return !r.anchored || rest == ""
}
