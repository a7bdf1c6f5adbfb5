package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/perf/benchmath"

	"github.com/robotsvm/robotsvm/bench/command"
)

var errSlower = errors.New("slower")

// A comparison is two revisions that are run in turn.
type comparison struct {
	before, after revision
	suites        []string
	args          []string // for both, besides the suites
	rounds        int
	threshold     float64
	notes         []string
}

// compare measures two commits, or one and the working tree, and prints a Markdown table.
func compare(ctx context.Context, args []string, out io.Writer) error {
	var c comparison
	o := options{suites: "hosts,recent,extremes", engines: ours.name, slice: 2 * time.Millisecond}
	flags := flag.NewFlagSet("bench compare [flags] OLD [NEW]", flag.ExitOnError)
	o.define(flags)
	flags.IntVar(&c.rounds, "rounds", 8, "runs of each revision, at least 2")
	flags.Float64Var(&c.threshold, "threshold", 10, "the least slowdown that fails, in `percent`")
	tags := flags.String("tags", "", "build `tags` for both, such as purego")
	results := flags.String("o", "", "write all samples to `file`, for benchstat -col commit")
	var names []string
	for flags.Parse(args); flags.NArg() > 0; flags.Parse(flags.Args()[1:]) {
		names = append(names, flags.Arg(0))
	}
	if len(names) < 1 || len(names) > 2 || c.rounds < 2 {
		flags.Usage()
		return errors.New("compare needs one or two git revisions, and at least 2 rounds")
	}

	// An older harness may not know the later flags, so it gets only those that were given.
	c.suites, c.args = strings.Split(o.suites, ","), []string{"-engines=" + o.engines, fmt.Sprint("-time=", o.slice), fmt.Sprint("-rounds=", repeats)}
	flags.Visit(func(f *flag.Flag) {
		if slices.Contains([]string{"half", "hosts", "seed"}, f.Name) {
			c.args = append(c.args, fmt.Sprintf("-%s=%v", f.Name, f.Value))
		}
	})
	for _, dir := range o.corpora {
		c.args = append(c.args, "-corpus="+dir)
	}

	if err := command.InTempDir(func(tmp string) error {
		if err := c.build(ctx, tmp, names, *tags); err != nil {
			return err
		}
		return c.run(ctx)
	}); err != nil {
		return err
	}
	verdict := c.judge(out)
	if *results != "" {
		if err := c.save(*results); err != nil {
			return err
		}
	}
	return verdict
}

func (c *comparison) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *comparison) build(ctx context.Context, tmp string, names []string, tags string) error {
	root, err := git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return err
	}
	changes, err := git(ctx, "status", "--porcelain")
	if err != nil {
		return err
	}
	for i, r := range []*revision{&c.before, &c.after} {
		if r.label, err = resolve(ctx, append(names, "HEAD")[i]); err != nil {
			return err
		}
		r.dir, r.binary = filepath.Join(tmp, fmt.Sprint(i)), filepath.Join(tmp, fmt.Sprint(i, ".exe"))
		if i == len(names) {
			r.dir = root
		} else if err := export(ctx, root, r.label, r.dir); err != nil {
			return err
		}
	}
	if changes != "" && len(names) == 1 {
		c.after.label += " with uncommitted changes"
	} else if changes != "" {
		c.note("Uncommitted changes are left out. To measure them, name only the old revision.")
	}

	if err := c.after.build(ctx, tags); err != nil {
		return err
	}
	own, err := c.before.buildWith(ctx, &c.after, tags)
	if err != nil || !own {
		return err
	}
	c.note("%s does not build with the new harness, so it ran its own, whose workloads may differ.", c.before.label)
	if c.dropUnknownSuites(ctx); len(c.suites) == 0 {
		return fmt.Errorf("%s builds only with its own harness, which has none of these suites", c.before.label)
	}
	return nil
}

// dropUnknownSuites leaves out the suites that the old harness refuses by name.
func (c *comparison) dropUnknownSuites(ctx context.Context) {
	c.suites = slices.DeleteFunc(c.suites, func(suite string) bool {
		// A harness takes suites in order, so this one stops before it times anything.
		_, err := command.Output(ctx, c.before.binary, "-engines="+ours.name, "-suites="+suite+",none")
		unknown := strings.Contains(fmt.Sprint(err), fmt.Sprintf("unknown suite %q", suite))
		if unknown {
			c.note("Suite %s is left out, as that harness lacks it.", suite)
		}
		return unknown
	})
}

// repeats is the number of samples that one process takes of each measure.
const repeats = 10

// run starts new processes for each round, as where the heap and the code happen to
// lie varies from one to the next. The other revision goes first in every other round.
func (c *comparison) run(ctx context.Context) error {
	order := []*revision{&c.before, &c.after}
	for range c.rounds {
		if err := takeTurns(ctx, order, append([]string{"-suites=" + strings.Join(c.suites, ",")}, c.args...)); err != nil {
			return err
		}
		slices.Reverse(order)
	}
	return nil
}

// certainty is high because a comparison has many measures, and any one can fail it.
const certainty = 0.99

// change returns is/was with its interval. Samples of one process are not independent, so each
// round counts once, as the median ratio of its neighbouring samples.
func change(was, is *cell) (center, lo, hi float64) {
	var logs []float64
	for round := range slices.Chunk(ratios(is, was), repeats) {
		logs = append(logs, math.Log(summarize(round).Center))
	}
	s := benchmath.AssumeNormal.Summary(newSample(logs), certainty)
	return math.Exp(s.Center), math.Exp(s.Lo), math.Exp(s.Hi)
}

// judge prints the measures that both revisions have. It returns errSlower if one is
// worse by more than the threshold, with an interval that rules out no change.
func (c *comparison) judge(out io.Writer) error {
	var table bytes.Buffer
	var shared, worse int
	w := tabwriter.NewWriter(&table, 0, 0, 1, ' ', 0)
	fmt.Fprintf(w, "| Workload\t| Measure\t| Old\t| New\t| Change\t| %.0f%% interval\t| Old / new\t| Verdict\t|\n", certainty*100)
	fmt.Fprintln(w, "|---\t|---\t|---:\t|---:\t|---:\t|---\t|---:\t|---\t|")
	for _, name := range c.after.names {
		was, is := c.before.cells[name], c.after.cells[name]
		if was == nil {
			continue
		}
		shared++
		ratio, lo, hi := change(was, is)
		verdict := "same"
		switch limit := 1 + c.threshold/100; {
		case lo > 1 && ratio > limit:
			verdict = "**WORSE**"
			worse++
		case hi < 1 && ratio < 1/limit:
			verdict = "better"
		case hi > limit || lo < 1/limit:
			verdict = "unclear"
		}
		measure := is.measure
		if is.engine.name != ours.name {
			measure += ", " + is.engine.name
		}
		fmt.Fprintf(w, "| %s\t| %s\t| %s\t| %s\t| %+.1f%%\t| %+.1f%% to %+.1f%%\t| %.2fx\t| %s\t|\n", markdown.Replace(is.workload), measure,
			was.median(), is.median(), 100*(ratio-1), 100*(lo-1), 100*(hi-1), 1/ratio, verdict)
	}
	if shared == 0 {
		return errors.New("the revisions have no measure in common")
	}
	if lone := len(c.before.names) + len(c.after.names) - 2*shared; lone > 0 {
		c.note("Measures that only one revision has are left out: %d.", lone)
	}
	w.Flush()
	fmt.Fprintf(out, "Old is %s, and new is %s. Of %d measures in %d rounds, worse by over %v%%: %d.\n\n%s",
		c.before.label, c.after.label, shared, c.rounds, c.threshold, worse, &table)
	for _, note := range c.notes {
		fmt.Fprintf(out, "\n%s\n", note)
	}
	if worse > 0 {
		return fmt.Errorf("the new revision is %w", errSlower)
	}
	return nil
}

// markdown escapes the name of a workload, which may be that of a folder.
var markdown = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "*", `\*`, "_", `\_`, "`", "\\`")

// save writes the samples of both revisions, each under its commit.
func (c *comparison) save(name string) error {
	var buf bytes.Buffer
	for i, r := range []*revision{&c.before, &c.after} {
		fmt.Fprintf(&buf, "commit: %s %s\n", []string{"old", "new"}[i], r.label)
		var s suite
		for _, name := range r.names {
			s.cells = append(s.cells, r.cells[name])
		}
		if err := s.writeResults(&buf); err != nil {
			return err
		}
	}
	return os.WriteFile(name, buf.Bytes(), 0o666)
}
