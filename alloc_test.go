//go:build !race

// The race detector makes sync.Pool drop things at random.

package robotsvm_test

import (
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/fuzz/trial"
)

func TestMatchingAllocatesNothing(t *testing.T) {
	fill := func(start, piece string) string { return (start + strings.Repeat(piece, 2048))[:2048] }
	targets := []string{
		"/", "/private/a.pdf", "https://example.com?q", "/robots.txt", "invalid", "/%70rivate#f",
		fill("/", "a"), fill("/", "%2F"), fill("/", "%C3%A9"), fill("/", "*"), fill("https://h?", "*"), fill("/", "%"),
	}
	files := []string{string(readFile(t, "testdata/robots.txt")), "User-agent: *\nDisallow: /*%2F*%2A$"}
	for _, shape := range workload.Hostile {
		c := shape.Build(100<<10, 2000)
		files, targets = append(files, string(c.Robots)), append(targets, c.Path)
	}
	for _, d := range trial.Dialects {
		for _, robots := range files {
			rules := mustCompile(t, robots, "ExampleBot", robotsvm.WithDialect(d))
			if n := testing.AllocsPerRun(2, func() {
				for _, target := range targets {
					rules.Allowed(target)
					rules.Decide(target)
				}
			}); n != 0 {
				t.Errorf("%v, %.60q: %v allocations", d, robots, n)
			}
		}
	}
}

func TestDecideEachAllocatesNothing(t *testing.T) {
	rules, _ := robotsvm.Compile([]byte("User-agent: *\nDisallow: /*a"), "bot")
	queries := []robotsvm.Query{{Rules: rules, Target: "/b/%61"}, {Rules: robotsvm.AllowAll(), Target: "/"}}
	if n := testing.AllocsPerRun(10, func() { robotsvm.DecideEach(queries) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
