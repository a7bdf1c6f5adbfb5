package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm/checker"
)

func newEvalCommand() *cobra.Command {
	var jsonLines bool
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Answer a question in JSON",
		Long: `Read {"robots": string, "productToken": string, "path": string} from standard input,
and print {"allowed": bool, "matchedRule": string}. The dialect is exact.

Exit status: 0 if evaluated, whatever the verdict; 2 on an input error.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := output{w: cmd.OutOrStdout()}
			if jsonLines {
				return evalLines(cmd, &out)
			}
			input, err := readJSON(cmd, stdinName, checker.MaxInputSize)
			if err != nil {
				return err
			}
			result, err := checker.CheckJSON(input)
			if err != nil {
				return err
			}
			out.json(result)
			return out.flush()
		},
	}
	cmd.Flags().BoolVar(&jsonLines, "lines", false, `answer JSON Lines line for line; a bad line gets {"error": string, "field": string}`)
	return cmd
}

func evalLines(cmd *cobra.Command, out *output) error {
	var status exitStatus
	refuse := func(err error) {
		status = exitError
		answer := map[string]string{"error": err.Error(), "field": ""}
		if input, ok := errors.AsType[*checker.InputError](err); ok {
			answer["field"] = input.Field
		}
		out.json(answer)
	}
	err := out.eachLine(cmd.InOrStdin(), checker.MaxInputSize, func(line string) {
		if result, err := checker.CheckJSON([]byte(line)); err != nil {
			refuse(err)
		} else {
			out.json(result)
		}
	}, refuse)
	return cmp.Or(err, out.flush(), status.orNil())
}
