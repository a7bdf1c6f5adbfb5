package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/strict"
)

// readingFlags say how a robots.txt file is read.
type readingFlags struct {
	dialect robotsvm.Dialect
	maxSize int
}

func (f *readingFlags) register(cmd *cobra.Command) {
	cmd.Flags().TextVar(&f.dialect, "dialect", robotsvm.Standard, "how to read and rank: `NAME` is standard, exact or google")
	cmd.RegisterFlagCompletionFunc("dialect", cobra.FixedCompletions([]string{"standard", "exact", "google"}, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().IntVar(&f.maxSize, "max-size", robotsvm.DefaultMaxSize, "the size limit of a robots.txt, in `BYTES`")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if f.maxSize < 1 || f.maxSize > robotsvm.MaxSize {
			return fmt.Errorf("--max-size must be from 1 to %d", robotsvm.MaxSize)
		}
		return nil
	}
}

// crawlerFlags also say for which crawler.
type crawlerFlags struct {
	readingFlags
	agent     string
	fallbacks []string
}

func (f *crawlerFlags) register(cmd *cobra.Command) {
	f.readingFlags.register(cmd)
	cmd.Flags().StringVar(&f.agent, "agent", "", "the crawler's product `TOKEN`, such as ExampleBot (required)")
	cmd.Flags().StringArrayVar(&f.fallbacks, "fallback", nil, "a `TOKEN` to try if no group names the agent (repeatable)")
	cmd.MarkFlagRequired("agent")
}

func (f *crawlerFlags) compile(name string, body []byte, d robotsvm.Dialect) (*robotsvm.Rules, error) {
	rules, err := robotsvm.Compile(body, f.agent, robotsvm.WithDialect(d), robotsvm.WithMaxSize(f.maxSize), robotsvm.WithFallback(f.fallbacks...))
	if errors.Is(err, robotsvm.ErrTooLarge) {
		return nil, fmt.Errorf("%s: %w; --max-size raises it", name, err)
	}
	return rules, err
}

func registerLimits(cmd *cobra.Command, l *strict.Limits, note string) {
	d := strict.DefaultLimits()
	cmd.Flags().IntVar(&l.Groups, "max-groups", d.Groups, note+"at most `N` groups")
	cmd.Flags().IntVar(&l.Lines, "max-lines", d.Lines, note+"at most `N` lines")
	cmd.Flags().IntVar(&l.Document, "max-document", d.Document, note+"at most `N` UTF-16 code units in the file")
	cmd.Flags().IntVar(&l.Field, "max-field", d.Field, note+"at most `N` UTF-16 code units in one value or field")
}
