// Campaign runs every fuzz target of the module in turn, and sums up.
//
//	go run ./fuzz/campaign [-time 20m] [-run REGEXP] [-seeds DIR]...
//	go run ./fuzz/campaign -planted
//
// Go's fuzzer minimizes each failure and leaves it in testdata/fuzz beside its
// target, where plain go test replays it. Campaign exits with 1 if there are
// findings, or if a planted bug survives, and with 2 if a target fuzzed nothing, at an
// interrupt, and on any other error. Go run turns both into 1, and .ci/campaign does not.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/robotsvm/robotsvm/bench/command"
)

var errFindings = errors.New("failed")

func main() { command.Main("campaign", errFindings, run) }

func run(ctx context.Context, args []string) error {
	c := campaign{progress: os.Stderr, summary: os.Stdout}
	flags := flag.NewFlagSet("campaign", flag.ExitOnError)
	total := flags.Duration("time", 5*time.Minute, "fuzzing time, shared among the targets; with -planted, the most for one bug")
	only := flags.String("run", "", "run only the targets, or planted bugs, whose names match `regexp`")
	flags.StringVar(&c.cache, "cache", "", "`folder` for the inputs that reached new code (default: in the user's cache)")
	planted := flags.Bool("planted", false, "check that the targets find each of a list of planted bugs")
	flags.Func("seeds", "a `folder` of more seeds, laid out as NAME/corpus/* or corpus/* (repeatable)", func(dir string) error {
		more, err := readSeeds(dir)
		c.seeds = append(c.seeds, more...)
		return err
	})
	flags.Parse(args)
	if flags.NArg() > 0 {
		return errors.New("bad arguments: see -help")
	}
	match, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	return command.InTempDir(func(tmp string) error {
		if *planted {
			return hunt(ctx, tmp, match, *total)
		}
		if c.cache == "" {
			dir, err := os.UserCacheDir()
			if err != nil {
				return err
			}
			c.cache = filepath.Join(dir, "robotsvm-fuzz")
		}
		if c.cache, err = filepath.Abs(c.cache); err != nil {
			return err
		}
		targets, err := findTargets(ctx, tmp, match)
		if err != nil {
			return err
		}
		return c.run(ctx, targets, max(time.Second, *total/time.Duration(len(targets))))
	})
}

type campaign struct {
	cache             string
	seeds             [][]byte
	progress, summary io.Writer
}

// run gives each target the same time. Whatever goes wrong with one, it goes on to the
// next, and the summary names them all.
func (c *campaign) run(ctx context.Context, targets []target, each time.Duration) error {
	table := tabwriter.NewWriter(c.summary, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "target\texecutions\tfinding")
	var executions int64
	var findings []string
	var troubles []error
	for i, t := range targets {
		if ctx.Err() != nil {
			fmt.Fprintf(table, "%s\t0\tnot run\n", t.name)
			continue
		}
		var o outcome
		err := withSeeds(filepath.Join(c.cache, t.name), c.seeds, func() (err error) {
			o, err = t.fuzz(ctx, c.cache, each, func(line string) {
				fmt.Fprintf(c.progress, "[%d/%d] %s: %s\n", i+1, len(targets), t.name, line)
			})
			return err
		})
		result := "none"
		switch executions += o.executions; {
		case o.input != "":
			result = o.input
			findings = append(findings, fmt.Sprintf("\n%s\nTo see it again:\n    %s\n", o.message, t.replay(o.input)))
		case ctx.Err() != nil:
			result = "interrupted"
		case err != nil:
			result, troubles = "COULD NOT RUN", append(troubles, err)
		}
		fmt.Fprintf(table, "%s\t%d\t%s\n", t.name, o.executions, result)
	}
	fmt.Fprintf(table, "total\t%d\t%d\n", executions, len(findings))
	table.Flush()
	fmt.Fprint(c.summary, strings.Join(findings, ""))
	if len(findings) > 0 {
		troubles = append(troubles, fmt.Errorf("%d of %d targets %w", len(findings), len(targets), errFindings))
	}
	return errors.Join(append(troubles, ctx.Err())...)
}
