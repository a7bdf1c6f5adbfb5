package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// bounds prints what each hostile shape costs in every dialect, at the sizes for
// which docs/design.md states a bound. A wrong answer is an error.
func bounds(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("bench bounds", flag.ExitOnError)
	rounds := flags.Int("rounds", 3, "samples of each time, of which the median is shown")
	flags.Parse(args)
	if flags.NArg() > 0 || *rounds < 1 {
		return errors.New("bad arguments: see -help")
	}

	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "shape\tdialect\t500 KiB: compile\tmatch 8 KiB\t1 MB and 1 MB: both\tagainst a tenth\t4 MiB: compile\tretained\t")
	for _, shape := range workload.Hostile {
		cases := []workload.Case{shape.Build(500<<10, 8<<10), shape.Build(1e5, 1e5), shape.Build(1e6, 1e6), shape.Build(4<<20, 16<<10)}
		for _, d := range []robotsvm.Dialect{robotsvm.Standard, robotsvm.Exact, robotsvm.Google} {
			e := &engine{compile: func(robots []byte) (matcher, error) {
				return robotsvm.Compile(robots, workload.Agent, robotsvm.WithDialect(d))
			}}
			var compile, match [4]float64
			for i, c := range cases {
				m, err := e.compile(c.Robots)
				if err = errors.Join(err, ctx.Err()); err != nil {
					return err
				}
				if got := m.(*robotsvm.Rules).Decide(c.Path); got.Allowed || got.Line != c.Line {
					return fmt.Errorf("%s, %v, %d bytes: line %d won, not line %d", shape.Name, d, len(c.Robots), got.Line, c.Line)
				}
				compile[i] = medianMillis(*rounds, func() { e.compile(c.Robots) })
				match[i] = medianMillis(*rounds, func() { m.Allowed(c.Path) })
			}
			largest := field{sites: []site{{Host: corpus.Host{Robots: cases[3].Robots}}}}
			fmt.Fprintf(w, "%s\t%v\t%.1f ms\t%.2f ms\t%.0f ms\t%.0fx\t%.0f ms\t%.1fx\t\n", shape.Name, d, compile[0], match[0],
				compile[2]+match[2], (compile[2]+match[2])/(compile[1]+match[1]), compile[3], largest.retained(e)/(4<<20))
		}
	}
	return w.Flush()
}

func medianMillis(rounds int, f func()) float64 {
	samples := make([]float64, rounds)
	for i := range samples {
		start := time.Now()
		f()
		samples[i] = time.Since(start).Seconds() * 1000
	}
	return summarize(samples).Center
}
