package main

import (
	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm/index"
)

func newIndexCommand() *cobra.Command {
	var (
		size   sizeFlag
		output string
	)
	cmd := &cobra.Command{
		Use:   "index -o FILE SOURCE...",
		Short: "Turn archives of robots.txt files into an index for filter",
		Long: `Write one index of all SOURCEs: WARC files, HOST.txt files, other indexes, and folders
that have those at any depth. It serves any crawlers and any dialect. It appears whole or
not at all, and the order and grouping of sources make no difference to it.

Exit status: 0 if it was written; 2 on an error, such as a damaged archive.`,
		Example: "  robotsvm index -o robots.index crawl-data/robotstxt/",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, sources []string) error {
			s, err := index.Config{MaxSize: size.maxSize}.Build(output, sources...)
			if err != nil {
				return err
			}
			cmd.PrintErrf("%d files read, %d others skipped: %d captures and %d distinct bodies in %d bytes\n", s.Sources, s.Skipped, s.Captures, s.Bodies, s.Size)
			return nil
		},
	}
	size.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "the index's `FILE` (required)")
	cmd.MarkFlagRequired("output")
	return cmd
}
