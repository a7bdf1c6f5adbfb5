package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/strict"
)

// maxSpec has room for a file at the size limit, with JSON's quotes and indents.
const maxSpec = 2 * robotsvm.DefaultMaxSize

func newGenerateCommand() *cobra.Command {
	var (
		flags    specFlags
		isStrict bool
		limits   strict.Limits
	)
	cmd := &cobra.Command{
		Use:   "generate [SPEC.json]",
		Short: "Write a robots.txt",
		Long: `Write a robots.txt. Describe one group with flags, or any number in SPEC.json or on
standard input, where each key may be left out:

  {"groups": [{"agents": ["*"], "allow": [], "disallow": ["/tmp"], "crawlDelay": 5,
               "contentSignal": ["ai-train=no"], "contentUsage": []}], "sitemaps": []}`,
		Example: "  robotsvm generate --agent '*' --disallow /tmp --sitemap https://example.com/sitemap.xml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			spec, err := flags.read(cmd, args)
			if err != nil {
				return err
			}
			var document string
			if isStrict || slices.ContainsFunc([]string{"max-groups", "max-lines", "max-document", "max-field"}, cmd.Flags().Changed) {
				document, err = strict.Generate(spec, limits)
			} else {
				document, err = strict.GenerateStandard(spec)
			}
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), document)
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&isStrict, "strict", false, "write only what check --strict accepts")
	registerLimits(cmd, &limits, "as --strict, with ")
	return cmd
}

// specFlags describe one group. They keep their order, which shows if they were meant as several.
type specFlags struct {
	fields   []groupField
	sitemaps []string
}

type groupField struct{ flag, value string }

func (f *specFlags) register(cmd *cobra.Command) {
	for _, flag := range []struct{ name, usage, ifEmpty string }{
		{"agent", "a crawler's `NAME`, or *; or several, one a line (repeatable)", "write * for all crawlers"},
		{"allow", "a `PATH` to allow (repeatable)", "write / for the whole site, or leave the flag out"},
		{"disallow", "a `PATH` to disallow (repeatable)", "that would allow everything. Write / to block the whole site, or leave the flag out to block nothing"},
		{"crawl-delay", "the `SECONDS` between requests", "write a number, or leave the flag out"},
		{"content-signal", "what content may be used for, as `PAIRS` such as ai-train=no (repeatable)", "write pairs such as ai-train=no"},
		{"content-usage", "the same in the IETF's `PAIRS`, such as train-ai=n (repeatable)", "write pairs such as train-ai=n"},
		{"sitemap", "a sitemap's `URL` (repeatable)", "write its URL, or leave the flag out"},
	} {
		cmd.Flags().Func(flag.name, flag.usage, func(value string) error {
			switch {
			case strings.TrimSpace(value) == "":
				return errors.New("it is empty; " + flag.ifEmpty)
			case flag.name == "sitemap":
				f.sitemaps = append(f.sitemaps, value)
			default:
				f.fields = append(f.fields, groupField{flag.name, value})
			}
			return nil
		})
	}
}

// groups returns one group if the agents stand together. Otherwise it starts another at each return to the kind of flag that came first.
func (f *specFlags) groups() (groups []strict.Group) {
	isAgent := func(i int) bool { return i >= 0 && f.fields[i].flag == "agent" }
	runs := 0
	for i := range f.fields {
		if isAgent(i) && !isAgent(i-1) {
			runs++
		}
	}
	for i, field := range f.fields {
		if i == 0 || runs > 1 && isAgent(i) == isAgent(0) && isAgent(i) != isAgent(i-1) {
			groups = append(groups, strict.Group{})
		}
		g := &groups[len(groups)-1]
		lists := map[string]*[]string{"agent": &g.Agents, "allow": &g.Allow, "disallow": &g.Disallow, "content-signal": &g.ContentSignal, "content-usage": &g.ContentUsage}
		if list := lists[field.flag]; list != nil {
			*list = append(*list, field.value)
		} else {
			g.CrawlDelay = strings.TrimSpace(g.CrawlDelay + "\n" + field.value)
		}
	}
	return groups
}

// read returns the Spec of the flags or, if there are none, of the file in args.
func (f *specFlags) read(cmd *cobra.Command, args []string) (strict.Spec, error) {
	spec := strict.Spec{Groups: f.groups(), Sitemaps: f.sitemaps}
	switch {
	case spec.Groups == nil && spec.Sitemaps == nil:
		data, err := readJSON(cmd, append(args, stdinName)[0], maxSpec)
		if err != nil {
			return spec, err
		}
		return strict.ParseSpec(data)
	case len(args) > 0:
		return spec, errors.New("describe the file with flags or in SPEC.json, not both")
	case len(spec.Groups) > 1:
		asJSON, _ := json.Marshal(spec) // plain structs
		return spec, fmt.Errorf("flags describe one group, whose rules bind all its agents. For that, put the --agent flags together; for separate groups, give this as SPEC.json: %s", asJSON)
	}
	return spec, nil
}
