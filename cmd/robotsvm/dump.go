package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"
)

func newDumpCommand() *cobra.Command {
	var flags crawlerFlags
	var agents []string
	cmd := &cobra.Command{
		Use:   "dump --agent TOKEN FILE",
		Short: "Print the program that a robots.txt compiles to",
		Long: `Print the program that the robots.txt in FILE (- for standard input) compiles to.

Each line is a state: its number, the text that it matches, and what may follow. That is
accept(verdict specificity, line), the same only at the "end" of the path, a "star" loop,
and branches on the next byte.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(agents) != 1 {
				return errors.New("a program is for one crawler: give --agent once")
			}
			body, err := flags.read(cmd, args[0])
			if err != nil {
				return err
			}
			rules, err := flags.compile(body, agents[0], flags.dialect)
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), rules.Program())
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().StringArrayVar(&agents, "agent", nil, "the crawler's product `TOKEN`, such as ExampleBot (required)")
	return cmd
}
