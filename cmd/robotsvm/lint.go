package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/lint"
)

func newLintCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "lint FILE...",
		Short: "Find faults in robots.txt files",
		Long: `Find what crawlers have to forgive or ignore in each FILE (- for standard input), and
where it does not do what was probably meant. Each finding is a line:

  file:line:column: severity code: message; mend

Exit status: 0 if there is at most advice, 1 if there are warnings or errors, 2 if a file cannot be read.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			var status exitStatus
			out := output{w: cmd.OutOrStdout()}
			for _, name := range names {
				findings, err := lintFile(cmd, name)
				if err != nil {
					complain(cmd, err)
					status = exitError
				}
				for _, f := range findings {
					if f.Severity != lint.Advice {
						status = max(status, exitNegative)
					}
					if asJSON {
						out.json(fileFinding{name, f})
					} else {
						out.printf("%s:%v", name, f)
					}
				}
				if err := out.flush(); err != nil {
					return err
				}
			}
			return status.orNil()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object for each finding")
	return cmd
}

type fileFinding struct {
	File string `json:"file"`
	lint.Finding
}

func lintFile(cmd *cobra.Command, name string) ([]lint.Finding, error) {
	body, err := readFile(cmd, name, robotsvm.DefaultMaxSize)
	if err != nil {
		return nil, err
	}
	findings, err := lint.Check(cmd.Context(), body)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return findings, nil
}
