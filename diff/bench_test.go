package diff_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/diff"
)

// BenchmarkRealEdits compares each real file with itself after an edit to one rule.
func BenchmarkRealEdits(b *testing.B) {
	hosts, random := corpus.Real(b), rand.New(rand.NewPCG(5, 6))
	var times []time.Duration
	steps := 0
	for b.Loop() {
		for _, h := range hosts {
			if old, new := string(h.Robots), edited(random, h.Robots); new != "" {
				start := time.Now()
				r := compare(b, old, new, diff.Options{})
				times, steps = append(times, time.Since(start)), max(steps, r.Steps)
			}
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "ms-median")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1e3, "ms-p99")
	b.ReportMetric(times[len(times)-1].Seconds()*1e3, "ms-worst")
	b.ReportMetric(float64(steps), "steps-worst")
}

func run(b *testing.B, name, old, new string) {
	b.Run(name, func(b *testing.B) {
		var r *diff.Report
		for b.Loop() {
			r = compare(b, old, new, diff.Options{MaxSize: robotsvm.MaxSize})
		}
		b.ReportMetric(float64(r.Steps), "steps")
		b.ReportMetric(float64(len(r.Differences)), "differences")
		b.ReportMetric(float64(len(r.Undecided)), "doubts")
	})
}

// BenchmarkWildcards adds a rule that meets every other to a file of wildcard rules.
func BenchmarkWildcards(b *testing.B) {
	for name, n := range map[string]int{"2000": 2000, "20000": 20_000} {
		old := string(workload.Large(7, n, 1).Robots)
		run(b, name, old, old+"\nAllow: /*/a-long-folder-name/*.html$\n")
	}
}

// BenchmarkHostile has our pairs, and the engine's hostile files with each verdict reversed, at about the size limit.
func BenchmarkHostile(b *testing.B) {
	for name, build := range hostile {
		old, new := build(170_000)
		run(b, name, old, new)
	}
	reverse := strings.NewReplacer("Disallow:", "Allow:", "Allow:", "Disallow:")
	for _, shape := range workload.Hostile {
		old := string(shape.Build(robotsvm.DefaultMaxSize, 16<<10).Robots)
		run(b, shape.Name, old, reverse.Replace(old))
	}
}
