package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/peer"
)

// A cell is one quantity for one engine. Each round of a run takes one sample
// of every cell, so the samples of a round can be divided by each other.
type cell struct {
	workload, measure string
	engine            *engine
	unit              string // "ns/op" or "B/op"
	sample            func() float64
	samples           []float64
	err               error // why a peer gives no more samples
}

// A suite is all that one run measures.
type suite struct {
	ctx     context.Context
	engines []*engine
	slice   time.Duration // the least time for one sample
	cells   []*cell
	fields  []*field
	sweeps  [][]*cell // each by size
}

// run takes the samples, in the reverse order in every other round. It returns the faults
// of peers, and drops the cells in which they failed.
func (s *suite) run(rounds int) error {
	order := slices.Clone(s.cells)
	for range rounds {
		for _, c := range order {
			if c.err == nil && s.ctx.Err() == nil {
				awaitTurn()
				c.samples = append(c.samples, c.sample())
			}
		}
		slices.Reverse(order)
	}
	var faults []error
	for _, f := range s.fields {
		faults = append(faults, f.faults...)
	}
	s.cells = slices.DeleteFunc(s.cells, func(c *cell) bool {
		if c.err != nil {
			faults = append(faults, fmt.Errorf("%s %s: %s: %w", c.workload, c.measure, c.engine.name, c.err))
		}
		return c.err != nil
	})
	return errors.Join(faults...)
}

func (s *suite) find(workload, measure string, e *engine) *cell {
	for _, c := range s.cells {
		if c.workload == workload && c.measure == measure && c.engine == e {
			return c
		}
	}
	return nil
}

// addTimed adds a cell for the time of one of the ops operations that pass does.
func (s *suite) addTimed(workload, measure string, e *engine, ops int, pass func()) {
	s.cells = append(s.cells, &cell{workload: workload, measure: measure, engine: e, unit: "ns/op", sample: func() float64 {
		runtime.GC() // so that no cell pays for the garbage of another
		return timePass(s.slice, pass) / float64(ops)
	}})
}

// timePass returns the nanoseconds that pass takes, over at least the given time.
func timePass(least time.Duration, pass func()) float64 {
	return timeLaps(least, func(n int) time.Duration {
		start := time.Now()
		for range n {
			pass()
		}
		return time.Since(start)
	})
}

// timeLaps raises n until so many laps take the given time, and returns the nanoseconds for
// one. The first call only warms up, unless it is so long that a cold start does not count.
func timeLaps(least time.Duration, laps func(n int) time.Duration) float64 {
	for n, warm := 1, false; ; warm = true {
		took := laps(n)
		if took >= least && (warm || took > 30*time.Millisecond) {
			return float64(took) / float64(n)
		}
		n = int(min(float64(n)*1.2*float64(least)/float64(took+1), float64(n)*1000)) + 1
	}
}

func ask(stream []query) {
	for _, q := range stream {
		q.matcher.Allowed(q.target) // a call through an interface is never optimized away
	}
}

// addMatch adds the shuffled stream of paths for each engine. It fails if ours allocates.
func (s *suite) addMatch(f *field) error {
	s.fields = append(s.fields, f)
	for _, e := range f.engines {
		stream := f.stream(e, false)
		s.addTimed(f.name, "match", e, len(stream), func() { ask(stream) })
	}
	s.addPeerMatch(f)
	short := slices.DeleteFunc(f.stream(ours, false), func(q query) bool { return len(q.target) > 2048 })
	return errors.Join(noAllocations(f.name, short), s.ctx.Err())
}

func noAllocations(name string, stream []query) error {
	if n := testing.AllocsPerRun(2, func() { ask(stream) }); n != 0 {
		return fmt.Errorf("%s: %v allocations in %d matches", name, n, len(stream))
	}
	return nil
}

// addCompile adds one sweep over the hosts that reads each file and gives one verdict.
func (s *suite) addCompile(f *field) {
	for _, e := range f.engines {
		s.addTimed(f.name, "compile", e, len(f.sites), func() {
			for i := range f.sites {
				m, _ := e.compile(f.sites[i].Robots) // the field's check saw no error
				m.Allowed(f.sites[i].paths[0])
			}
		})
	}
	s.addPeers(f, "compile", peer.Read)
}

func (s *suite) addRetained(f *field) {
	for _, e := range f.engines {
		s.cells = append(s.cells, &cell{workload: f.name, measure: "retained", engine: e, unit: "B/op",
			sample: sync.OnceValue(func() float64 { return f.retained(e) })})
	}
}

// addPerHost adds the geometric mean over hosts of the time for a path, with
// each host's paths asked again and again: all is in cache, and branches are learnt.
func (s *suite) addPerHost(f *field) {
	for _, e := range f.engines {
		s.cells = append(s.cells, &cell{workload: f.name, measure: "per-host", engine: e, unit: "ns/op", sample: func() float64 {
			var logSum float64
			for _, site := range f.sites {
				m := site.matchers[e]
				logSum += math.Log(timePass(40*time.Microsecond, func() {
					for _, path := range site.paths {
						m.Allowed(path)
					}
				}) / float64(len(site.paths)))
			}
			return math.Exp(logSum / float64(len(f.sites)))
		}})
	}
}

// addVariants adds the stream of addMatch as it is asked in other ways, for ours alone.
func (s *suite) addVariants(f *field) error {
	paths, urls, decide := f.stream(ours, false), f.stream(ours, true), f.stream(ours, false)
	for i, q := range decide {
		decide[i].matcher = decider{q.matcher.(*robotsvm.Rules)}
	}
	s.addTimed(f.name, "paths", ours, len(paths), func() { ask(paths) })
	s.addTimed(f.name, "whole-url", ours, len(urls), func() { ask(urls) })
	s.addTimed(f.name, "decide", ours, len(decide), func() { ask(decide) })

	const laps = 4 // long enough for starting a goroutine not to count
	s.addTimed(f.name, "two-goroutines", ours, 2*laps*len(paths), func() {
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() {
				for range laps {
					ask(paths)
				}
			})
		}
		wg.Wait()
	})
	return noAllocations(f.name, slices.Concat(urls, decide))
}
