package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/robotsvm/robotsvm/bench/command"
)

var errSlower = errors.New("slower")

// alpha is strict because a comparison makes many tests.
const alpha = 0.005

// A revision is the harness built at one commit, with the samples that it gave.
type revision struct {
	binary  string
	names   []string // in order of first appearance
	samples map[string][]float64
}

// compare builds two revisions and runs them in turn.
func compare(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("bench compare [flags] OLD NEW [flags for both runs]", flag.ExitOnError)
	rounds := flags.Int("rounds", 15, "runs of each revision, at least 6")
	threshold := flags.Float64("threshold", 10, "the least slowdown that fails, in `percent`")
	tags := flags.String("tags", "", "build `tags` for both, such as purego")
	flags.Parse(args)
	if flags.NArg() < 2 || *rounds < 6 {
		flags.Usage()
		return errors.New("compare needs two git revisions, and at least 6 rounds to find anything significant")
	}
	tmp, err := os.MkdirTemp("", "robotsvm-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)

	var revisions [2]revision
	for i := range revisions {
		if err := revisions[i].build(filepath.Join(tmp, fmt.Sprint(i)), flags.Arg(i), flags.Arg(1), *tags); err != nil {
			return err
		}
	}
	for round := range *rounds {
		for i := range revisions {
			if err := revisions[(i+round)%2].run(flags.Args()[2:]); err != nil {
				return err
			}
		}
	}
	return judge(out, &revisions[0], &revisions[1], *threshold)
}

// build checks rev out in dir and builds it with the bench folder of harnessRev,
// so that both sides do the same work.
func (r *revision) build(dir, rev, harnessRev, tags string) error {
	root, err := command.Output("git", "rev-parse", "--show-toplevel")
	if err != nil {
		return err
	}
	var commits [2]string
	for i, name := range []string{rev, harnessRev} {
		if commits[i], err = command.Output("git", "rev-parse", "--verify", "--end-of-options", name+"^{commit}"); err != nil {
			return err
		}
	}
	r.binary = filepath.Join(dir, "bench.exe")
	for _, step := range [][]string{
		{"git", "clone", "--quiet", "--shared", "--no-checkout", root, dir},
		{"git", "-C", dir, "checkout", "--quiet", "--detach", commits[0]},
		{"git", "-C", dir, "restore", "--source", commits[1], "bench"},
		{"go", "build", "-C", dir, "-trimpath", "-mod=mod", "-tags=compare," + tags, "-o", r.binary, "./bench"},
	} {
		if _, err := command.Output(step[0], step[1:]...); err != nil {
			return err
		}
	}
	return nil
}

// run takes one more sample of everything, in a process of its own: where the
// heap and the code happen to lie varies from one to the next.
func (r *revision) run(args []string) error {
	results := r.binary + ".txt"
	if _, err := command.Output(r.binary, append([]string{"-suites=hosts,recent,extremes", "-engines=" + ours.name, "-rounds=1", "-o", results}, args...)...); err != nil {
		return err
	}
	data, err := os.ReadFile(results)
	if err != nil {
		return err
	}
	return r.read(bytes.NewReader(data))
}

func (r *revision) read(results io.Reader) error {
	if r.samples == nil {
		r.samples = map[string][]float64{}
	}
	reader := benchfmt.NewReader(results, r.binary)
	for reader.Scan() {
		if result, ok := reader.Result().(*benchfmt.Result); ok {
			name := result.Name.String()
			if r.samples[name] == nil {
				r.names = append(r.names, name)
			}
			r.samples[name] = append(r.samples[name], result.Values[0].Value)
		}
	}
	return reader.Err()
}

// judge prints each change, with the old cost as a multiple of the new, and returns
// errSlower if one is both significant (Mann-Whitney U test) and past the threshold.
func judge(out io.Writer, before, after *revision, threshold float64) error {
	var verdict error
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, name := range after.names {
		was, is := before.samples[name], after.samples[name]
		// Runs of one round are neighbours in time, so their ratio is steadier than that of two medians.
		change := 100 * (summarizeRatio(&cell{samples: is}, &cell{samples: was}).Center - 1)
		p := benchmath.AssumeNothing.Compare(newSample(was), newSample(is)).P
		note := ""
		if p < alpha && change > threshold {
			note, verdict = "WORSE", fmt.Errorf("the new revision is %w", errSlower)
		}
		fmt.Fprintf(w, "%s\t%+.1f%%\t%.2fx\tp=%.3f\t%s\n", name, change, 100/(100+change), p, note)
	}
	return errors.Join(w.Flush(), verdict)
}
