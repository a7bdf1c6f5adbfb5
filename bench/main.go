// Bench measures robotsvm beside other robots.txt engines, or one git revision
// beside another. Answers are checked before anything is timed, and all
// measurements are interleaved.
//
//	go run ./bench [flags]
//	go run ./bench bounds
//	go run ./bench compare [flags] OLD NEW [flags for both runs]
//
// This folder imports nothing of the module but the root and the oracle, so that
// compare can build it in the tree of any revision.
//
// It exits with 1 if compare or a sweep finds a slowdown, and with 2 on a wrong
// answer, an allocation in a match, or any other error. See docs/performance.md.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

func main() {
	run, args := measure, os.Args[1:]
	if len(args) > 0 {
		switch args[0] {
		case "compare":
			run, args = compare, args[1:]
		case "bounds":
			run, args = bounds, args[1:]
		}
	}
	if err := run(args, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		if errors.Is(err, errSlower) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

// options choose the input of the suites.
type options struct {
	corpora []string
	half    int
	hosts   int
	seed    uint64
}

func measure(args []string, out io.Writer) error {
	var (
		o options
		s = suite{engines: []*engine{ours}}
	)
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.Func("corpus", "a `folder` with robots/HOST.txt and urls.txt, in place of generated hosts (repeatable)", func(dir string) error {
		o.corpora = append(o.corpora, dir)
		return nil
	})
	flags.IntVar(&o.half, "half", 0, "use every other host of a corpus, from the first (1) or the second (2)")
	flags.Uint64Var(&o.seed, "seed", 1, "seed of the generated workloads")
	flags.DurationVar(&s.slice, "time", 40*time.Millisecond, "the least time for one sample")
	rounds := flags.Int("rounds", 10, "samples of each measurement; an interval needs 6")
	suiteNames := flags.String("suites", "hosts,recent,extremes,scaling,hostile", "what to measure; there is also million, which takes 2 GB")
	flags.IntVar(&o.hosts, "hosts", 1_000_000, "the number of hosts in the million suite")
	engineNames := flags.String("engines", "", "the engines to run beside robotsvm, parted by commas (default all)")
	results := flags.String("o", "", "write all samples to `file`, for benchstat")
	svg := flags.String("svg", "", "draw the scaling suite in `file`")
	flags.Parse(args)
	if flags.NArg() > 0 || *rounds < 1 || o.hosts < 1 || o.half < 0 || o.half > 2 {
		return errors.New("bad arguments: see -help")
	}
	if *svg != "" && !strings.Contains(*suiteNames, "scaling") {
		return errors.New("-svg needs the scaling suite")
	}

	if *engineNames == "" {
		s.engines = engines
	}
	for name := range strings.FieldsFuncSeq(*engineNames, func(r rune) bool { return r == ',' }) {
		i := slices.IndexFunc(engines, func(e *engine) bool { return e.name == name })
		if i < 0 {
			return fmt.Errorf("unknown engine %q", name)
		}
		if !slices.Contains(s.engines, engines[i]) {
			s.engines = append(s.engines, engines[i])
		}
	}
	for name := range strings.SplitSeq(*suiteNames, ",") {
		add, ok := suites[name]
		if !ok {
			return fmt.Errorf("unknown suite %q", name)
		}
		if err := add(&s, &o); err != nil {
			return err
		}
	}

	s.run(*rounds)
	err := s.printTables(out)
	if *results != "" {
		var buf bytes.Buffer
		err = errors.Join(err, s.writeResults(&buf), os.WriteFile(*results, buf.Bytes(), 0o666))
	}
	if *svg != "" {
		err = errors.Join(err, os.WriteFile(*svg, s.plot(), 0o666))
	}
	return err
}
