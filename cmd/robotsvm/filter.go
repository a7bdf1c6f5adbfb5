package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm/cmd/internal/filter"
	"github.com/robotsvm/robotsvm/internal/whole"
	"github.com/robotsvm/robotsvm/usage"
)

type filterJob struct {
	readingFlags
	agentsFlags
	listFlags
	settings        filter.Settings
	sources, uses   []string
	output, summary string
	cacheMiB        int
}

func newFilterCommand() *cobra.Command {
	j := new(filterJob)
	cmd := &cobra.Command{
		Use:   "filter --agent TOKEN --robots INDEX|DIR|WARC [LIST...]",
		Short: "Keep the URLs that stored robots.txt files allow",
		Long: `Print the rows of each LIST, or of standard input, whose URLs are allowed, in input order.
A LIST is a file, which may be packed with gzip or zstd, or a folder of them. The robots.txt
files come from an index, or from the sources of one; nothing is fetched. A summary and any
bad rows go to standard error.

Exit status: 0 if all input was read, with a few bad rows or none; 2 on an error, such as a
damaged archive or a list in another format.`,
		Example: `  robotsvm filter --agent ExampleBot --robots robots/ urls.txt.gz > allowed.txt
  robotsvm filter --agents ai.txt --usage ai-train --robots robots.index -o kept/ shards/`,
		RunE: j.run,
	}
	j.readingFlags.register(cmd)
	j.agentsFlags.register(cmd)
	cmd.MarkFlagsOneRequired("agent", "agents")
	j.listFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&j.sources, "robots", nil, "`PATH` of an index, a WARC file, or a folder of those or of HOST.txt (required, repeatable)")
	flags.StringSliceVar(&j.uses, "usage", nil, "also hold back rows whose site says no to `USE`: search, ai-input or ai-train (repeatable)")
	flags.BoolVar(&j.settings.Annotate, "annotate", false, "print every row, after its verdict, reason and line, parted by tabs")
	flags.BoolVar(&j.settings.AllowUnknown, "allow-unknown", false, "pass the URLs of hosts that have no stored robots.txt")
	flags.StringVarP(&j.output, "output", "o", "", "write each list to `DIR` under its name, but for those that an earlier run has done")
	flags.StringVar(&j.summary, "summary", "", "write the counts to `FILE` (- for standard output) as JSON")
	flags.IntVar(&j.cacheMiB, "cache", 1024, "keep up to `MIB` of compiled programs")
	cmd.MarkFlagRequired("robots")
	return cmd
}

func (j *filterJob) run(cmd *cobra.Command, lists []string) error {
	if len(lists) == 0 {
		lists = []string{stdinName}
	}
	if err := j.settle(cmd, lists); err != nil {
		return err
	}
	shards, err := filter.Shards(lists, j.output)
	if err != nil {
		return err
	}
	var folder *filter.Folder
	if j.output != "" {
		if folder, err = filter.NewFolder(j.output, shards); err != nil {
			return err
		}
	}
	writeSummary, err := summaryWriter(cmd, j.summary)
	if err != nil {
		return err
	}
	f, err := filter.Open(j.settings, j.sources, min(j.cacheMiB, math.MaxInt>>20)<<20)
	if err != nil {
		return err
	}
	defer f.Close()

	out := &filter.Output{Writer: cmd.OutOrStdout(), Terminal: folder == nil && isTerminal(cmd.OutOrStdout())}
	bar := newProgress(cmd, shards, !out.Terminal) // rows would run into it
	defer bar.finish()
	f.BadRow = func(list string, line int64, err error) {
		bar.clear()
		complain(cmd, fmt.Errorf("%s:%d: %w", list, line, err))
	}
	total, resumed := filter.NewSummary(j.settings), 0
	for _, shard := range shards {
		file, err := open(cmd, shard.Path)
		if err != nil {
			return err
		}
		var s filter.Summary
		var wasDone bool
		if folder == nil {
			s, err = f.Apply(bar.follow(file), shard.Path, out)
		} else if s, wasDone, err = folder.Write(f, shard, bar.follow(file)); wasDone {
			resumed++
		}
		if file.Close(); err != nil {
			return fmt.Errorf("%s: %w", shard.Path, err)
		}
		total.Add(s)
	}
	if bar.finish(); resumed > 0 {
		cmd.PrintErrf("%d of %d lists were done already\n", resumed, len(shards))
	}
	cmd.PrintErrln(total)
	return writeSummary(total)
}

// settle completes j.settings.
func (j *filterJob) settle(cmd *cobra.Command, lists []string) (err error) {
	switch fromStdin := slices.Contains(lists, stdinName); {
	case j.cacheMiB < 1:
		return errors.New("--cache must be at least 1")
	case len(j.uses) == 0 && cmd.Flags().Changed("usage"):
		return errors.New("--usage names no use")
	case fromStdin && j.output != "":
		return errors.New("--output keeps the names of lists, and standard input has none")
	case fromStdin && slices.Contains(j.agentFiles, stdinName):
		return errors.New("standard input cannot have both the crawlers and a list")
	}
	s := &j.settings
	s.Dialect, s.MaxSize, s.Format, s.Field, s.Uses = j.dialect, j.maxSize, j.format, j.field, make([]usage.Use, len(j.uses))
	for i, name := range j.uses {
		if err := s.Uses[i].UnmarshalText([]byte(name)); err != nil {
			return fmt.Errorf("--usage: %w", err)
		}
	}
	s.Agents, err = j.names(cmd)
	return err
}

// summaryWriter fails, before any work, if the summary would replace anything but an earlier one.
func summaryWriter(cmd *cobra.Command, name string) (func(filter.Summary) error, error) {
	encode := func(w io.Writer, s filter.Summary) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(s)
	}
	switch name {
	case "":
		return func(filter.Summary) error { return nil }, nil
	case "-":
		return func(s filter.Summary) error { return encode(cmd.OutOrStdout(), s) }, nil
	}
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isSummary(cmd, name)) {
		return nil, fmt.Errorf("%s is no summary, and would be overwritten; give --summary another file, or -", name)
	}
	return func(s filter.Summary) error {
		return whole.Write(name, func(draft *os.File) error { return encode(draft, s) })
	}, os.MkdirAll(filepath.Dir(name), 0o777)
}

func isSummary(cmd *cobra.Command, name string) bool {
	var s filter.Summary
	data, _ := readFile(cmd, name, 16*maxAgentsFile)
	return json.Unmarshal(data, &s) == nil && s.Verdicts != nil
}
