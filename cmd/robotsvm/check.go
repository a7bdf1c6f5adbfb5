package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/cmd/internal/printable"
	"github.com/robotsvm/robotsvm/strict"
)

// maxURL has room for a million characters of any script, escaped.
const maxURL = 16 << 20

type check struct {
	crawlerFlags
	strict, explain, json bool
	limits                strict.Limits

	rules, google *robotsvm.Rules
	out           output
	status        exitStatus
}

func newCheckCommand() *cobra.Command {
	c := new(check)
	cmd := &cobra.Command{
		Use:   "check --agent TOKEN FILE [URL...]",
		Short: "Say whether a robots.txt allows URLs",
		Long: `Say whether the robots.txt in FILE (- for standard input) allows each URL or path.
With no URL, they are read from standard input, one a line.

Each answer is a line of four fields parted by tabs: allowed, disallowed or invalid;
the URL; the line of the winning rule, or 0; and that rule's text, or a cause.

Exit status: 0 if all are allowed, 1 if some are disallowed, 2 on an error or an invalid URL.`,
		Example: "  robotsvm check --agent ExampleBot robots.txt https://example.com/private/a /public",
		Args:    cobra.MinimumNArgs(1),
		RunE:    c.run,
	}
	c.register(cmd)
	cmd.Flags().BoolVar(&c.strict, "strict", false, "give the exact dialect's answers, or refuse the whole test if anything is ill formed")
	cmd.Flags().BoolVar(&c.explain, "explain", false, "also show the group, the compared path, each matching rule, and where Google differs")
	cmd.Flags().BoolVar(&c.json, "json", false, "print a JSON object for each URL")
	registerLimits(cmd, &c.limits, "with --strict, ")
	cmd.MarkFlagsMutuallyExclusive("strict", "fallback")
	return cmd
}

func (c *check) run(cmd *cobra.Command, args []string) error {
	name, urls := args[0], args[1:]
	if name == stdinName && len(urls) == 0 {
		return errors.New("the file comes from standard input, so give the URLs as arguments")
	}
	if c.strict && cmd.Flags().Changed("dialect") && c.dialect != robotsvm.Exact {
		return errors.New("--strict always uses the exact dialect")
	}
	body, err := readFile(cmd, name, c.maxSize)
	if err != nil {
		return err
	}
	c.out.w = cmd.OutOrStdout()
	if c.strict && len(body) <= c.maxSize {
		urls, err = c.compileStrictly(cmd, name, body, urls)
	} else {
		c.rules, err = c.compile(name, body, c.dialect)
	}
	if err == nil && c.explain {
		c.google, err = c.compile(name, body, robotsvm.Google)
	}
	if err != nil {
		return err
	}

	for _, url := range urls {
		c.answer(url)
	}
	if len(args) == 1 && !c.strict {
		err = c.out.eachLine(cmd.InOrStdin(), maxURL, c.answer, nil)
	}
	return cmp.Or(err, c.out.flush(), c.status.orNil())
}

// compileStrictly returns all URLs, since none is answered until all have passed.
func (c *check) compileStrictly(cmd *cobra.Command, name string, body []byte, urls []string) (_ []string, err error) {
	if len(urls) == 0 {
		if err := c.out.eachLine(cmd.InOrStdin(), maxURL, func(url string) { urls = append(urls, strings.Clone(url)) }, nil); err != nil {
			return nil, err
		}
	}
	c.rules, err = strict.Compile(body, c.agent, urls, c.limits)
	refusal, refused := errors.AsType[strict.Refusal](err)
	for i := range refusal {
		if refusal[i].Input == strict.InputDocument {
			refusal[i].Input = name
		}
	}
	if refused && c.json {
		c.out.json(map[string]strict.Refusal{"refused": refusal})
		return nil, cmp.Or[error](c.out.flush(), exitError)
	}
	return urls, err
}

func (c *check) answer(url string) {
	d := c.rules.Decide(url)
	if d.Reason == robotsvm.ReasonInvalidTarget {
		c.status = exitError
	} else if !d.Allowed {
		c.status = max(c.status, exitNegative)
	}
	switch {
	case c.json && c.explain:
		c.out.json(explain.URL(c.rules, c.google, url))
	case c.json:
		c.out.json(explain.Result{URL: url, Outcome: explain.NewOutcome(d)})
	default:
		row := append(append(c.out.buf, explain.Verdict(&d)...), '\t')
		row = append(printable.Append(row, url), '\t')
		row = append(strconv.AppendInt(row, int64(d.Line), 10), '\t')
		c.out.buf = append(printable.Append(row, explain.Grounds(&d)), '\n')
		if c.explain && d.Reason != robotsvm.ReasonInvalidTarget {
			c.printDetails(explain.URL(c.rules, c.google, url).Details)
		}
	}
}

func (c *check) printDetails(d *explain.Details) {
	c.out.printf("  group   %s", cmp.Or(d.Group, "none"))
	c.out.printf("  path    %s", d.Path)
	label := "winner"
	for _, m := range d.Matches {
		c.out.printf("  %-7s line %d, specificity %d: %s", label, m.Line, m.Specificity, m.Text)
		label = "match"
	}
	if len(d.Matches) == 0 {
		c.out.printf("  winner  none")
	}
	if g := d.Google; g != nil {
		grounds := "as no rule matches"
		if g.Line != 0 {
			grounds = fmt.Sprintf("by line %d: %s", g.Line, g.Rule)
		}
		c.out.printf("  google  decides otherwise: %s %s", g.Verdict, grounds)
	}
}
