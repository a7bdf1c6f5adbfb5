// Bench measures robotsvm beside other robots.txt engines, or one git revision
// beside another. Answers are checked before anything is timed, and all
// measurements are interleaved.
//
//	go run ./bench [flags]
//	go run ./bench bounds
//	go run ./bench compare [flags] OLD [NEW]
//
// This folder imports nothing of the module but the root and the oracle, so that
// compare can build it in the tree of any revision.
//
// It exits with 1 if compare or a sweep finds a slowdown, and with 2 on a wrong
// answer, an allocation in a match, or any other error. Go run turns both into 1, and
// .ci/compare does not. See docs/harness.md.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/bench/command"
)

func main() {
	command.Main("bench", errSlower, func(ctx context.Context, args []string) error {
		run := measure
		if len(args) > 0 {
			switch args[0] {
			case "compare":
				run, args = compare, args[1:]
			case "bounds":
				run, args = bounds, args[1:]
			}
		}
		return run(ctx, args, os.Stdout)
	})
}

// options choose what is measured. Compare passes them on to both revisions.
type options struct {
	suites, engines string
	corpora         []string
	half            int
	hosts           int
	seed            uint64
	slice           time.Duration
}

// define makes flags of the options. The suites, engines and time that o has are their defaults.
func (o *options) define(flags *flag.FlagSet) {
	flags.StringVar(&o.suites, "suites", o.suites, "what to measure: hosts, recent, extremes, scaling, hostile, or million, which takes 2 GB")
	flags.StringVar(&o.engines, "engines", o.engines, "the built-in engines to run beside robotsvm, parted by commas (all if empty)")
	flags.Func("corpus", "a `folder` with robots/HOST.txt and urls.txt, in place of generated hosts (repeatable)", func(dir string) error {
		o.corpora = append(o.corpora, dir)
		return nil
	})
	flags.IntVar(&o.half, "half", 0, "use every other host of a corpus, from the first (1) or the second (2)")
	flags.IntVar(&o.hosts, "hosts", 1_000_000, "the number of hosts in the million suite")
	flags.Uint64Var(&o.seed, "seed", 1, "seed of the generated workloads")
	flags.DurationVar(&o.slice, "time", o.slice, "the least time for one sample")
}

func measure(ctx context.Context, args []string, out io.Writer) error {
	o := options{suites: "hosts,recent,extremes,scaling,hostile", slice: 40 * time.Millisecond}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	o.define(flags)
	var commands []string
	flags.Func("exec", "a `command` that starts an engine of docs/engines.md (repeatable)", func(line string) error {
		commands = append(commands, line)
		return nil
	})
	limit := flags.Duration("limit", 30*time.Second, "the longest that such an engine may take for one job")
	rounds := flags.Int("rounds", 10, "samples of each measurement; an interval needs 6")
	results := flags.String("o", "", "write all samples to `file`, for benchstat")
	svg := flags.String("svg", "", "draw the scaling suite in `file`")
	flags.Parse(args)
	if flags.NArg() > 0 || *rounds < 1 || o.hosts < 1 || o.half < 0 || o.half > 2 {
		return errors.New("bad arguments: see -help")
	}
	if *svg != "" && !strings.Contains(o.suites, "scaling") {
		return errors.New("-svg needs the scaling suite")
	}

	s := suite{ctx: ctx, slice: o.slice}
	if err := s.chooseEngines(o.engines); err != nil {
		return err
	}
	var faults []error
	for _, line := range commands {
		if err := s.startPeer(ctx, line, *limit); err != nil {
			faults = append(faults, err)
		} else {
			defer s.engines[len(s.engines)-1].process.Close()
		}
	}
	for name := range strings.SplitSeq(o.suites, ",") {
		add, ok := suites[name]
		if !ok {
			return fmt.Errorf("unknown suite %q", name)
		}
		if err := add(&s, &o); err != nil {
			return err
		}
	}
	faults = append(faults, s.run(*rounds))
	if ctx.Err() != nil {
		return ctx.Err()
	}

	err := s.printTables(out)
	if *results != "" {
		var buf bytes.Buffer
		err = errors.Join(err, s.writeResults(&buf), os.WriteFile(*results, buf.Bytes(), 0o666))
	}
	if *svg != "" {
		err = errors.Join(err, os.WriteFile(*svg, s.plot(), 0o666))
	}
	return errors.Join(err, errors.Join(faults...))
}

// chooseEngines takes ours and the built-in engines that are named, or all.
func (s *suite) chooseEngines(names string) error {
	s.engines = []*engine{ours}
	if names == "" {
		s.engines = slices.Clone(engines)
	}
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
		i := slices.IndexFunc(engines, func(e *engine) bool { return e.name == name })
		if i < 0 {
			return fmt.Errorf("unknown engine %q", name)
		}
		if !slices.Contains(s.engines, engines[i]) {
			s.engines = append(s.engines, engines[i])
		}
	}
	return nil
}
