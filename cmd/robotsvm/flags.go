package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/agents"
	"github.com/robotsvm/robotsvm/cmd/internal/list"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/strict"
)

// A sizeFlag limits a robots.txt file.
type sizeFlag struct{ maxSize int }

func (f *sizeFlag) register(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.maxSize, "max-size", robotsvm.DefaultMaxSize, "the size limit of a robots.txt, in `BYTES`")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if f.maxSize < 1 || f.maxSize > robotsvm.MaxSize {
			return fmt.Errorf("--max-size must be from 1 to %d", robotsvm.MaxSize)
		}
		return nil
	}
}

// read reads a robots.txt file that is within the limit.
func (f *sizeFlag) read(cmd *cobra.Command, name string) ([]byte, error) {
	body, err := readFile(cmd, name, f.maxSize)
	if err != nil {
		return nil, err
	}
	if err := syntax.CheckFile(body, syntax.Standard, f.maxSize); err != nil {
		return nil, fmt.Errorf("%s: %w; --max-size raises it", name, err)
	}
	return body, nil
}

// readingFlags say how a robots.txt file is read.
type readingFlags struct {
	sizeFlag
	dialect robotsvm.Dialect
}

func (f *readingFlags) register(cmd *cobra.Command) {
	f.sizeFlag.register(cmd)
	cmd.Flags().TextVar(&f.dialect, "dialect", robotsvm.Standard, "how to read and rank: `NAME` is standard, exact or google")
	cmd.RegisterFlagCompletionFunc("dialect", cobra.FixedCompletions([]string{"standard", "exact", "google"}, cobra.ShellCompDirectiveNoFileComp))
}

// crawlerFlags also say how a crawler's groups are chosen.
type crawlerFlags struct {
	readingFlags
	fallbacks []string
}

func (f *crawlerFlags) register(cmd *cobra.Command) {
	f.readingFlags.register(cmd)
	cmd.Flags().StringArrayVar(&f.fallbacks, "fallback", nil, "a `TOKEN` to try if no group names the agent (repeatable)")
}

func (f *crawlerFlags) compile(body []byte, agent string, d robotsvm.Dialect) (*robotsvm.Rules, error) {
	return robotsvm.Compile(body, agents.Token(agent), robotsvm.WithDialect(d), robotsvm.WithMaxSize(f.maxSize), robotsvm.WithFallback(f.fallbacks...))
}

// agentsFlags name any number of crawlers.
type agentsFlags struct{ agents, agentFiles []string }

func (f *agentsFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.agents, "agent", nil, "a crawler's product `TOKEN`, or * for one that no group names (repeatable)")
	cmd.Flags().StringArrayVar(&f.agentFiles, "agents", nil, "a `FILE` of crawlers: a name a line, or a robots.txt that names them (repeatable)")
}

// maxAgentsFile has room for a hundred times the crawlers that there are.
const maxAgentsFile = 1 << 20

func (f *agentsFlags) names(cmd *cobra.Command) ([]string, error) {
	names := slices.Clone(f.agents)
	for _, name := range f.agentFiles {
		body, err := readFile(cmd, name, maxAgentsFile)
		if err != nil {
			return nil, err
		} else if len(body) > maxAgentsFile {
			return nil, fmt.Errorf("--agents %s is over %d bytes", name, maxAgentsFile)
		}
		more, err := agents.Read(body)
		if err != nil {
			return nil, fmt.Errorf("--agents %s: %w", name, err)
		}
		names = append(names, more...)
	}
	return syntax.Distinct(names), nil
}

// listFlags say how a list of URLs is read.
type listFlags struct {
	format list.Format
	field  string
}

func (f *listFlags) register(cmd *cobra.Command) {
	cmd.Flags().TextVar(&f.format, "format", list.Format(""), "the list's format `NAME`: "+strings.Join(list.Formats, ", ")+" (default: by its extension)")
	cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(list.Formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().StringVar(&f.field, "field", "", "the `NAME` of the column or member that has the URL, such as metadata.url (default: url)")
}

func registerLimits(cmd *cobra.Command, l *strict.Limits, note string) {
	d := strict.DefaultLimits()
	cmd.Flags().IntVar(&l.Groups, "max-groups", d.Groups, note+"at most `N` groups")
	cmd.Flags().IntVar(&l.Lines, "max-lines", d.Lines, note+"at most `N` lines")
	cmd.Flags().IntVar(&l.Document, "max-document", d.Document, note+"at most `N` UTF-16 code units in the file")
	cmd.Flags().IntVar(&l.Field, "max-field", d.Field, note+"at most `N` UTF-16 code units in one value or field")
}
