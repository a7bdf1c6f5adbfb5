package main

import (
	"io"

	"github.com/spf13/cobra"
)

func newDumpCommand() *cobra.Command {
	var flags crawlerFlags
	cmd := &cobra.Command{
		Use:   "dump --agent TOKEN FILE",
		Short: "Print the program that a robots.txt compiles to",
		Long: `Print the program that the robots.txt in FILE (- for standard input) compiles to.

Each line is a state: its number, the text that it matches, and what may follow. That is
accept(verdict specificity, line), the same only at the "end" of the path, a "star" loop,
and branches on the next byte.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			body, err := readFile(cmd, args[0], flags.maxSize)
			if err != nil {
				return err
			}
			rules, err := flags.compile(args[0], body, flags.dialect)
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), rules.Program())
			return err
		},
	}
	flags.register(cmd)
	return cmd
}
