// Robotsvm tests, checks and writes robots.txt files, and filters lists of URLs
// by them. It never uses the network. See docs/commands.md, or robotsvm help.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm/cmd/internal/printable"
	"github.com/robotsvm/robotsvm/strict"
)

// An exitStatus is the error of a command that has said all there is to say.
type exitStatus int

const (
	exitNegative exitStatus = 1 // a URL is disallowed or not as expected, files differ, or there are findings
	exitError    exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func (s exitStatus) orNil() error {
	if s == 0 {
		return nil
	}
	return s
}

func main() { os.Exit(int(run(newRootCommand()))) }

func run(root *cobra.Command) exitStatus {
	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return status
	}
	if refusal, ok := errors.AsType[strict.Refusal](err); ok {
		for _, fault := range refusal {
			root.PrintErrln(printable.String(fault.String()))
		}
	} else {
		complain(root, err)
	}
	return exitError
}

func complain(cmd *cobra.Command, err error) {
	cmd.PrintErrln("robotsvm:", printable.String(err.Error()))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "robotsvm",
		Short: "Test, compare and write robots.txt files (RFC 9309)",
		Long: `Test, compare and write robots.txt files (RFC 9309). Nothing is ever fetched.
Robots rules are not access control, and a robots.txt publishes the paths it lists.`,
		Version:            version(),
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true, // they span lines, which complain would escape
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(newCheckCommand(), newDiffCommand(), newDumpCommand(), newEvalCommand(), newGenerateCommand(), newLintCommand(), newIndexCommand(), newFilterCommand(), newServeCommand(),
		&cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), "robotsvm version", root.Version)
		}})
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
