// Conform reports where a robots.txt engine departs from RFC 9309, and where it only
// chooses otherwise than the standard dialect of robotsvm.
//
//	go run ./fuzz/conform [flags] COMMAND [ARGUMENT]...
//
// The command starts an engine that speaks the protocol of docs/engines.md. Conform exits with
// 1 if it departs from the RFC or fails to answer, and with 2 if the run could not be finished.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/robotsvm/robotsvm/bench/command"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/peer"
	"github.com/robotsvm/robotsvm/fuzz/table"
)

var errFindings = errors.New("does not conform")

func main() {
	command.Main("conform", errFindings, func(ctx context.Context, args []string) error { return run(ctx, args, os.Stdout) })
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("conform [flags] COMMAND [ARGUMENT]...", flag.ExitOnError)
	count := flags.Int("cases", 3000, "the number of generated cases")
	seed := flags.Uint64("seed", 1, "seed of the generated cases")
	examples := flags.Int("examples", 1, "the most cases to show of one kind")
	limit := flags.Duration("limit", 2*time.Second, "the longest that one answer may take")
	flags.Parse(args)
	if flags.NArg() == 0 || *count < 0 || *examples < 0 {
		flags.Usage()
		return errors.New("conform needs a command, and no negative number")
	}

	tables, err := tableCases()
	if err != nil {
		return err
	}
	var suite []table.Expectation
	if dir := os.Getenv(corpus.Env); dir != "" {
		if suite, err = table.Google(filepath.Join(dir, table.GoogleFile)); err != nil {
			return err
		}
	}
	engine, err := peer.Start(ctx, flags.Args()...)
	if err != nil {
		return err
	}
	defer engine.Close()
	engine.Limit = *limit

	r := report{ctx: ctx, name: engine.Name, matcher: engine.Allowed}
	err = r.add("case tables", tables)
	if err == nil && suite != nil {
		err = r.add("Google's suite", googleCases(suite))
	}
	if err == nil {
		err = r.add("generated", generatedCases(*seed, *count))
	}
	total := r.print(out, *examples)
	if suite == nil {
		fmt.Fprintf(out, "\nGoogle's suite was not run, as %s is not set.\n", corpus.Env)
	}
	if err == nil && total[againstRFC]+total[noAnswer] > 0 {
		return fmt.Errorf("%s %w", engine.Name, errFindings)
	}
	return err
}
