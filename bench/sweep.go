package main

// A sweep keeps the paths of a hostile shape and grows its file past every size at
// which the engine changes its ways. A smaller file must not be the slower one.

import (
	"fmt"
	"io"
	"math"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// maxSweepRatio is the most that a match may cost, against any larger file of its shape.
const maxSweepRatio = 2

// sweepSizes rise by √2 from 1 kB to 530 kB, and end at the size limit.
var sweepSizes = func() (sizes []int) {
	for k := -11.0; k <= 7; k++ {
		sizes = append(sizes, int(47000*math.Pow(2, k/2)))
	}
	return append(sizes, robotsvm.DefaultMaxSize)
}()

// addSweeps sweeps one shape with ordinary URLs of 100 bytes, and two with their own path.
func addSweeps(s *suite, o *options) error {
	for _, sweep := range []struct {
		workload.Shape
		urls []string
	}{
		{workload.CommonLetters, workload.LongPaths(o.seed, 100, workload.Plain).URLs[:100]},
		{Shape: workload.Subsequences},
		{Shape: workload.RandomRuns},
	} {
		var cells []*cell
		for _, size := range sweepSizes {
			c := sweep.Build(size, 1024)
			host := corpus.Host{Robots: c.Robots, URLs: sweep.urls}
			if host.URLs == nil {
				host.URLs = []string{"https://example.com" + c.Path}
			}
			f, err := newField(fmt.Sprint(sweep.Name, ":", size), []corpus.Host{host}, []*engine{ours}, compileNever)
			if err != nil {
				return err
			}
			if err := s.addMatch(f); err != nil {
				return err
			}
			cells = append(cells, s.find(f.name, "match", ours))
		}
		s.sweeps = append(s.sweeps, cells)
	}
	return nil
}

// judgeSweep prints the size that costs most against a larger one. It returns
// errSlower if the whole confidence interval of any such ratio is past the limit.
func judgeSweep(out io.Writer, bySize []*cell) (verdict error) {
	var worst float64
	var line string
	for i, small := range bySize {
		for _, large := range bySize[i+1:] {
			r := summarize(ratios(small, large))
			if r.Center > worst {
				worst, line = r.Center, fmt.Sprintf("%s\tthe worst size, time against %s\t%s", small.workload, large.workload, ratio(small, large))
			}
			if r.Lo > maxSweepRatio {
				verdict = fmt.Errorf("%s is %w than %s", small.workload, errSlower, large.workload)
			}
		}
	}
	fmt.Fprintln(out, line)
	return verdict
}
