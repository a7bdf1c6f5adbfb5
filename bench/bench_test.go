package main

import (
	"testing"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// These are the harness's main measures as Go benchmarks, for profiling.

// benchField holds every other host, so that the rest can confirm what was tuned on these.
func benchField(b *testing.B) *field {
	return mustField(b, everyOther(workload.Hosts(b), 0), engines, compileOracle)
}

func mustField(b *testing.B, hosts []corpus.Host, chosen []*engine, ref reference) *field {
	f, err := newField(b.Name(), hosts, chosen, ref)
	if err != nil {
		b.Fatal(err)
	}
	return f
}

func benchStream(b *testing.B, stream []query) {
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i == len(stream) {
			i = 0
		}
		stream[i].matcher.Allowed(stream[i].target)
	}
}

func BenchmarkMatch(b *testing.B) {
	f := benchField(b)
	for _, e := range f.engines {
		b.Run(e.name, func(b *testing.B) { benchStream(b, f.stream(e, false)) })
	}
	b.Run("host-order", func(b *testing.B) {
		var stream []query
		for _, s := range f.sites {
			for i := range 500 {
				stream = append(stream, query{s.matchers[ours], s.paths[i%len(s.paths)]})
			}
		}
		benchStream(b, stream)
	})
	b.Run("whole-url", func(b *testing.B) { benchStream(b, f.stream(ours, true)) })
}

func BenchmarkCompile(b *testing.B) {
	f := benchField(b)
	for _, e := range f.engines {
		b.Run(e.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				s := &f.sites[i%len(f.sites)]
				m, _ := e.compile(s.Robots)
				m.Allowed(s.paths[0])
			}
		})
	}
}

func BenchmarkWildcardRules(b *testing.B) {
	for _, n := range ruleCounts {
		b.Run(curves[1].point(n), func(b *testing.B) {
			f := mustField(b, []corpus.Host{workload.Scaled(1, n, workload.Wildcard)}, engines[:1], compileLinear)
			benchStream(b, f.stream(ours, false))
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, shape := range workload.Hostile {
		c := shape.Build(500<<10, 8<<10)
		m, _ := compileOurs(c.Robots)
		b.Run(shape.Name+"/match", func(b *testing.B) { benchStream(b, []query{{m, c.Path}}) })
		b.Run(shape.Name+"/compile", func(b *testing.B) {
			for b.Loop() {
				compileOurs(c.Robots)
			}
		})
	}
}
