package main

import (
	"github.com/temoto/robotstxt"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/peer"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/oracle"
)

// A matcher holds one file's rules for workload.Agent.
type matcher interface {
	Allowed(path string) bool
}

// An engine is a robots.txt implementation: a function here, or another process.
type engine struct {
	name    string
	compile func(robots []byte) (matcher, error)
	process *peer.Engine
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
