package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/strict"
)

// maxSpec has room for a file at the size limit, with JSON's quotes and indents.
const maxSpec = 2 * robotsvm.DefaultMaxSize

func newGenerateCommand() *cobra.Command {
	var (
		spec   strict.Spec
		group  strict.Group
		limits strict.Limits
	)
	cmd := &cobra.Command{
		Use:   "generate [SPEC.json]",
		Short: "Write a robots.txt",
		Long: `Write a robots.txt that check --strict accepts. Describe one group with flags, or
any number in SPEC.json or on standard input:

  {"groups": [{"agents": ["*"], "allow": [], "disallow": ["/tmp"]}], "sitemaps": []}`,
		Example: "  robotsvm generate --agent '*' --disallow /tmp --sitemap https://example.com/sitemap.xml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if group.Agents != nil || group.Allow != nil || group.Disallow != nil {
				spec.Groups = []strict.Group{group}
			}
			if spec.Groups == nil && spec.Sitemaps == nil {
				data, err := readJSON(cmd, append(args, stdinName)[0], maxSpec)
				if err != nil {
					return err
				}
				if spec, err = strict.ParseSpec(data); err != nil {
					return err
				}
			} else if len(args) > 0 {
				return errors.New("describe the file with flags or in SPEC.json, not both")
			}
			document, err := strict.Generate(spec, limits)
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), document)
			return err
		},
	}
	cmd.Flags().StringArrayVar(&group.Agents, "agent", nil, "a crawler's `NAME`, or * (repeatable)")
	cmd.Flags().StringArrayVar(&group.Allow, "allow", nil, "a `PATH` to allow (repeatable)")
	cmd.Flags().StringArrayVar(&group.Disallow, "disallow", nil, "a `PATH` to disallow (repeatable)")
	cmd.Flags().StringArrayVar(&spec.Sitemaps, "sitemap", nil, "a sitemap's `URL` (repeatable)")
	registerLimits(cmd, &limits, "")
	return cmd
}
