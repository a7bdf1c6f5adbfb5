package lint_test

import (
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/lint"
)

// BenchmarkHostile lints each hostile shape at the size limit.
func BenchmarkHostile(b *testing.B) {
	for _, shape := range workload.Hostile {
		b.Run(shape.Name, func(b *testing.B) {
			body := shape.Build(robotsvm.DefaultMaxSize, 16<<10).Robots
			for b.Loop() {
				if _, err := lint.Check(b.Context(), body); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkRealFiles lints each real file once.
func BenchmarkRealFiles(b *testing.B) {
	hosts := corpus.Real(b)
	for b.Loop() {
		for _, h := range hosts {
			if _, err := lint.Check(b.Context(), h.Robots); err != nil {
				b.Fatal(err)
			}
		}
	}
}
