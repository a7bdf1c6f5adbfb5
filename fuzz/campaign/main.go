// Campaign runs every fuzz target of the module in turn, and sums up.
//
//	go run ./fuzz/campaign [-time 20m] [-run REGEXP] [-seeds DIR]...
//	go run ./fuzz/campaign -planted
//
// Go's fuzzer minimizes each failure and leaves it in testdata/fuzz beside its
// target, where plain go test replays it. Campaign exits with 1 if there are
// findings, or if a planted bug survives, and with 2 on any other error.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"text/tabwriter"
	"time"
)

var errFindings = errors.New("failed")

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "campaign:", err)
		if errors.Is(err, errFindings) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run() error {
	var seeds [][]byte
	total := flag.Duration("time", 5*time.Minute, "fuzzing time, shared among the targets; with -planted, the most for one bug")
	only := flag.String("run", "", "run only the targets, or planted bugs, whose names match `regexp`")
	cache := flag.String("cache", "", "`folder` for the inputs that reached new code (default: in the user's cache)")
	planted := flag.Bool("planted", false, "check that the targets find each of a list of planted bugs")
	flag.Func("seeds", "a `folder` of more seeds, laid out as NAME/corpus/* or corpus/* (repeatable)", func(dir string) error {
		more, err := readSeeds(dir)
		seeds = append(seeds, more...)
		return err
	})
	flag.Parse()
	match, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	tmp, err := os.MkdirTemp("", "robotsvm-fuzz-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)
	if *planted {
		return hunt(tmp, match, *total)
	}

	if *cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return err
		}
		*cache = filepath.Join(dir, "robotsvm-fuzz")
	}
	if *cache, err = filepath.Abs(*cache); err != nil {
		return err
	}
	targets, err := findTargets(tmp, match)
	if err != nil {
		return err
	}
	return campaign(targets, *total/time.Duration(len(targets)), *cache, seeds)
}

func campaign(targets []target, each time.Duration, cache string, seeds [][]byte) error {
	summary := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(summary, "\ntarget\texecutions\tfinding")
	var executions, findings int64
	for i, t := range targets {
		if err := writeSeeds(filepath.Join(cache, t.name), seeds); err != nil {
			return err
		}
		o, err := t.fuzz(t.dir, cache, each, func(line string) {
			fmt.Printf("[%d/%d] %s: %s\n", i+1, len(targets), t.name, line)
		})
		if err != nil {
			return err
		}
		finding := "none"
		if executions += o.executions; o.failed {
			findings++
			finding = o.seed
		}
		fmt.Fprintf(summary, "%s\t%d\t%s\n", t.name, o.executions, finding)
	}
	fmt.Fprintf(summary, "total\t%d\t%d\n", executions, findings)
	if err := summary.Flush(); err != nil || findings == 0 {
		return err
	}
	return fmt.Errorf("%d targets %w", findings, errFindings)
}
