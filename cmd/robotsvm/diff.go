package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/diff"
)

func newDiffCommand() *cobra.Command {
	var (
		reading  readingFlags
		crawlers agentsFlags
		asJSON   bool
		maxSteps int
	)
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say exactly what a change to a robots.txt does",
		Long: `Say what became blocked and what became open from the file OLD to the file NEW (- for
standard input), over all URLs and for every crawler. Each pair of deciding lines is listed
once, with a URL that shows it. So are changed delays, sitemaps and usage records.

Exit status: 0 if the files say the same, 1 if they differ, 2 on an error or if a part is undecided.`,
		Example: "  git show main:robots.txt | robotsvm diff - robots.txt",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if maxSteps < 1 {
				return errors.New("--max-steps must be at least 1")
			}
			if err := readsStdinOnce(slices.Concat(args, crawlers.agentFiles)); err != nil {
				return err
			}
			names, err := crawlers.names(cmd)
			if err != nil {
				return err
			}
			var bodies [2][]byte
			for i, name := range args {
				if bodies[i], err = reading.read(cmd, name); err != nil {
					return err
				}
			}
			report, err := diff.Compare(cmd.Context(), bodies[0], bodies[1], diff.Options{Dialect: reading.dialect, Agents: names, MaxSize: reading.maxSize, MaxSteps: maxSteps})
			if err != nil {
				return err
			}
			out := output{w: cmd.OutOrStdout()}
			if asJSON {
				printReportJSON(&out, report)
			} else {
				printReport(&out, report, len(names) > 0)
			}
			switch err := out.flush(); {
			case err != nil || report.Same():
				return err
			case report.Undecided != nil:
				return fmt.Errorf("undecided %s; --max-steps raises the budget", explain.Doubt(report.Undecided[0]))
			}
			return exitNegative
		},
	}
	reading.register(cmd)
	crawlers.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object for each difference")
	cmd.Flags().IntVar(&maxSteps, "max-steps", diff.DefaultMaxSteps, "leave undecided what takes more than `N` steps")
	return cmd
}

func printReportJSON(out *output, r *diff.Report) {
	for _, d := range r.Differences {
		out.json(d)
	}
	for _, c := range r.Changes {
		out.json(c)
	}
}

// printReport prints a section for each list of crawlers. Lines start with - and + as in a patch, so a
// code block in that language colours them.
func printReport(out *output, r *diff.Report, forSome bool) {
	var titles []string
	sections := map[string]*output{}
	section := func(agents []string) *output {
		title := "For " + explain.Agents(agents, len(agents)) + ":"
		if len(agents) == 0 {
			title = "Sitemaps:"
		}
		if sections[title] == nil {
			titles, sections[title] = append(titles, title), &output{}
		}
		return sections[title]
	}
	for _, d := range r.Differences {
		s, change := section(d.Agents), "blocked"
		if d.New.Allowed {
			change = "open"
		}
		s.printf("  now %s, such as %s", change, d.Witness)
		s.printf("-     %s", describeVerdict(d.Old))
		s.printf("+     %s", describeVerdict(d.New))
	}
	for _, c := range r.Changes {
		for i, value := range []string{c.Old, c.New} {
			if value != "" {
				section(c.Agents).printf("%c %s: %s", "-+"[i], c.Key, value)
			}
		}
	}
	for i, title := range titles {
		if i > 0 {
			out.printf("")
		}
		out.printf("%s", title)
		out.buf = append(out.buf, sections[title].buf...)
	}
	for _, d := range r.Undecided {
		out.printf("! Undecided %s.", explain.Doubt(d))
	}
	if r.Same() && forSome {
		out.printf("No difference, on any URL, for the crawlers given.")
	} else if r.Same() {
		out.printf("No difference, on any URL, for any crawler.")
	}
}

func describeVerdict(v diff.Verdict) string {
	if v.Line == 0 {
		return "no rule"
	}
	return fmt.Sprintf("line %d: %s", v.Line, v.Text)
}
