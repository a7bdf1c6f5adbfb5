package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/lint"
)

func newLintCommand() *cobra.Command {
	var (
		asJSON, fix bool
		ignored     []string
	)
	cmd := &cobra.Command{
		Use:   "lint FILE...",
		Short: "Find faults in robots.txt files",
		Long: `Find what crawlers have to forgive or ignore in each FILE (- for standard input), and
where it does not do what was probably meant. Each finding is a line:

  file:line:column: severity code: message; mend

Exit status: 0 if there is at most advice, 1 if there are warnings or errors, 2 if a file cannot be read.

With --fix it prints one FILE less its duplicate rules, which changes nothing for any crawler, and exits 0.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			if fix {
				return fixFile(cmd, names)
			}
			for _, code := range ignored {
				if !slices.Contains(lint.Codes(), lint.Code(code)) {
					return fmt.Errorf("--ignore %q: the codes are %v", code, lint.Codes())
				}
			}
			var status exitStatus
			out := output{w: cmd.OutOrStdout()}
			for _, name := range names {
				findings, err := applyTo(cmd, name, lint.Check)
				if err != nil {
					complain(cmd, err)
					status = exitError
				}
				for _, f := range findings {
					if slices.Contains(ignored, string(f.Code)) {
						continue
					}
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
	cmd.Flags().BoolVar(&fix, "fix", false, "print the file less the lines that can go safely")
	cmd.Flags().StringSliceVar(&ignored, "ignore", nil, "leave out the findings with this `CODE` (repeatable, or a list with commas)")
	cmd.MarkFlagsMutuallyExclusive("fix", "json")
	cmd.MarkFlagsMutuallyExclusive("fix", "ignore")
	return cmd
}

type fileFinding struct {
	File string `json:"file"`
	lint.Finding
}

func fixFile(cmd *cobra.Command, names []string) error {
	if len(names) > 1 {
		return errors.New("--fix prints the file, so it takes one")
	}
	fixed, err := applyTo(cmd, names[0], lint.Fix)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(fixed)
	}
	return err
}

// applyTo returns what f makes of a file.
func applyTo[T any](cmd *cobra.Command, name string, f func(context.Context, []byte) (T, error)) (result T, err error) {
	body, err := readFile(cmd, name, robotsvm.DefaultMaxSize)
	if err != nil {
		return result, err
	}
	if result, err = f(cmd.Context(), body); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return result, err
}
