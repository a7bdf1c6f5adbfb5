package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"
)

const confidence = 0.95

func newSample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(append([]float64(nil), values...), &benchmath.DefaultThresholds) // it sorts them
}

func summarize(values []float64) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(newSample(values), confidence)
}

// median returns the cell's median with its unit.
func (c *cell) median() string {
	value := summarize(c.samples).Center
	if c.unit == "B/op" {
		return benchunit.Scale(value, benchunit.Decimal) + "B"
	}
	return benchunit.Scale(value/1e9, benchunit.Decimal) + "s"
}

// ratios returns a/b for each pair of samples that were taken together.
func ratios(a, b *cell) []float64 {
	r := make([]float64, len(a.samples))
	for i := range r {
		r[i] = a.samples[i] / b.samples[i]
	}
	return r
}

// ratio returns the median of a/b, with its confidence interval if there were
// enough rounds for one.
func ratio(a, b *cell) string {
	s := summarize(ratios(a, b))
	digits := max(0, 2-int(math.Log10(max(s.Center, 1))))
	if math.IsInf(s.Hi, 0) || s.Lo == s.Hi {
		return fmt.Sprintf("%.*fx", digits, s.Center)
	}
	return fmt.Sprintf("%.*fx [%.*f, %.*f]", digits, s.Center, digits, s.Lo, digits, s.Hi)
}

// variants are the cells that are shown against another way of ours, and not against other engines.
var variants = map[string]bool{"paths": true, "whole-url": true, "decide": true, "two-goroutines": true, "batch": true}

func (s *suite) printTables(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Each other engine's cost as a multiple of ours: median [%.0f%% interval]\n\nworkload\tmeasure\t%s", confidence*100, ours.name)
	for _, e := range s.engines[1:] {
		fmt.Fprintf(w, "\t%s", e.name)
	}
	for _, c := range s.cells {
		if c.engine != ours || variants[c.measure] {
			continue
		}
		fmt.Fprintf(w, "\n%s\t%s\t%s", c.workload, c.measure, c.median())
		for _, e := range s.engines[1:] {
			if other := s.find(c.workload, c.measure, e); other != nil {
				fmt.Fprintf(w, "\t%s", ratio(other, c))
			} else {
				fmt.Fprint(w, "\t-")
			}
		}
	}
	fmt.Fprint(w, "\n\n")

	for _, c := range s.cells {
		switch paths := s.find(c.workload, "paths", ours); c.measure {
		case "whole-url", "decide":
			fmt.Fprintf(w, "%s\t%s, time against Allowed on paths\t%s\n", c.workload, c.measure, ratio(c, paths))
		case "batch":
			fmt.Fprintf(w, "%s\tDecideEach, throughput against Allowed\t%s\n", c.workload, ratio(s.find(c.workload, "match", ours), c))
		case "two-goroutines":
			fmt.Fprintf(w, "%s\ttwo goroutines, throughput against one\t%s\n", c.workload, ratio(paths, c))
		}
	}
	for _, c := range curves {
		if many := s.find(c.point(100000), "match", ours); many != nil {
			fmt.Fprintf(w, "%s\t100,000 rules, time against 100\t%s\n", c.name, ratio(many, s.find(c.point(100), "match", ours)))
		}
	}
	var verdict error
	for _, sweep := range s.sweeps {
		verdict = errors.Join(verdict, judgeSweep(w, sweep))
	}
	fmt.Fprintln(w)

	for _, f := range s.fields {
		for _, e := range slices.Concat(f.engines, f.peers) {
			if f.wrong[e]+f.refused[e] > 0 {
				fmt.Fprintf(w, "%s\t%s\twrong on %d of %d paths\trefused %d files, left out for all\n", f.name, e.name, f.wrong[e], f.paths, f.refused[e])
			}
		}
	}
	return errors.Join(w.Flush(), verdict)
}

// benchmarkName has no spaces, which the format forbids and the name of a corpus may have.
func benchmarkName(workload, measure, engine string) string {
	return fmt.Sprintf("Robots/workload=%s/measure=%s/engine=%s", strings.Join(strings.Fields(workload), "-"), measure, engine)
}

// writeResults writes every sample in the Go benchmark format.
func (s *suite) writeResults(out io.Writer) error {
	w := benchfmt.NewWriter(out)
	config := []benchfmt.Config{
		{Key: "goos", Value: []byte(runtime.GOOS), File: true},
		{Key: "goarch", Value: []byte(runtime.GOARCH), File: true},
	}
	for _, c := range s.cells {
		name := benchmarkName(c.workload, c.measure, c.engine.name)
		for _, v := range c.samples {
			r := benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: 1, Values: []benchfmt.Value{{Value: v, Unit: c.unit}}}
			if err := w.Write(&r); err != nil {
				return err
			}
		}
	}
	return nil
}
