package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/robotsvm/robotsvm/cmd/internal/filter"
	"github.com/robotsvm/robotsvm/crawl"
)

func newFilterCommand() *cobra.Command {
	var (
		f               filter.Filter
		reading         readingFlags
		agents, sources []string
	)
	cmd := &cobra.Command{
		Use:   "filter --agent TOKEN --robots DIR|WARC [FILE...]",
		Short: "Keep the URLs that stored robots.txt files allow",
		Long: `Print the rows of each FILE, or of standard input, whose URLs are allowed, in input order.
Lists may be packed with gzip or zstd. The robots.txt files come from a folder of HOST.txt
or from WARC files; nothing is fetched. A summary and any bad rows go to standard error.

Exit status: 0 if all input was read, bad rows or not; 2 on an error, such as a damaged archive.`,
		Example: "  robotsvm filter --agent ExampleBot --robots robots/ urls.txt.gz > allowed.txt",
		RunE: func(cmd *cobra.Command, lists []string) (err error) {
			var policies []crawl.Policy
			for _, agent := range agents {
				policies = append(policies, crawl.Policy{Token: agent, Dialect: reading.dialect, MaxSize: reading.maxSize})
			}
			if f.Store, err = filter.Open(sources, policies); err != nil {
				return err
			}
			f.Escape = isTerminal(cmd.OutOrStdout()) || f.Annotate && f.Field == ""
			if len(lists) == 0 {
				lists = []string{stdinName}
			}
			for _, name := range lists {
				if err := filterList(cmd, &f, name); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
			cmd.PrintErrln(f.Summary())
			return nil
		},
	}
	reading.register(cmd)
	cmd.Flags().StringArrayVar(&agents, "agent", nil, "a crawler's product `TOKEN`; with several, a row passes only if all may fetch it (required)")
	cmd.Flags().StringArrayVar(&sources, "robots", nil, "`PATH` of a WARC file, or of a folder of HOST.txt or WARC files (required, repeatable)")
	cmd.Flags().StringVar(&f.Field, "field", "", "read JSON Lines, with the URL in the member `NAME`")
	cmd.Flags().BoolVar(&f.Annotate, "annotate", false, "print every row, after its verdict, reason and line, parted by tabs")
	cmd.Flags().BoolVar(&f.AllowUnknown, "allow-unknown", false, "pass the URLs of hosts that have no stored robots.txt")
	cmd.MarkFlagRequired("agent")
	cmd.MarkFlagRequired("robots")
	return cmd
}

func filterList(cmd *cobra.Command, f *filter.Filter, name string) error {
	file, err := open(cmd, name)
	if err != nil {
		return err
	}
	defer file.Close()
	list, clearBar := io.Reader(file), func() error { return nil }
	if isTerminal(cmd.ErrOrStderr()) && !isTerminal(cmd.OutOrStdout()) { // rows would run into the bar
		size := int64(-1)
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			size = info.Size()
		}
		bar := progressbar.NewOptions64(size, progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionShowBytes(true),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		defer bar.Finish()
		list, clearBar = io.TeeReader(file, bar), bar.Clear
	}
	f.BadRow = func(line int64, err error) {
		clearBar()
		complain(cmd, fmt.Errorf("%s:%d: %w", name, line, err))
	}
	return f.Apply(list, cmd.OutOrStdout())
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
