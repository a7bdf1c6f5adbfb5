package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/cmd/internal/list"
	"github.com/robotsvm/robotsvm/strict"
)

// maxURL has room for a million characters of any script, escaped.
const maxURL = 16 << 20

type check struct {
	crawlerFlags
	agentsFlags
	listFlags
	lists                 []string
	strict, explain, json bool
	limits                strict.Limits
	expect                expectation

	cmd      *cobra.Command
	crawlers []*crawler
	out      output
	status   exitStatus
}

func newCheckCommand() *cobra.Command {
	c := &check{}
	cmd := &cobra.Command{
		Use:   "check --agent TOKEN FILE [URL...]",
		Short: "Say whether a robots.txt allows URLs",
		Long: `Say whether the robots.txt in FILE (- for standard input) allows each URL or path.
With no URL and no --urls, they are read from standard input, one a line.

Each answer is a line of four fields parted by tabs: allowed, disallowed or invalid;
the URL; the line of the winning rule, or 0; and that rule's text, or a cause. With
several crawlers, each has its own answer, and a fifth field names it.

Exit status: 0 if all are allowed, 1 if some are disallowed, 2 on an error or an invalid URL.
With --expect: 0 if all verdicts are that one, 1 if some are not, and 2 also if there is no URL.`,
		Example: "  robotsvm check --agent ExampleBot robots.txt https://example.com/private/a /public",
		Args:    cobra.MinimumNArgs(1),
		RunE:    c.run,
	}
	c.crawlerFlags.register(cmd)
	c.agentsFlags.register(cmd)
	c.listFlags.register(cmd)
	cmd.Flags().StringArrayVar(&c.lists, "urls", nil, "also check the URLs of a `LIST`, such as a table or a sitemap (repeatable)")
	cmd.Flags().Var(&c.expect, "expect", "fail unless each URL is allowed, or disallowed, for each crawler")
	cmd.Flags().BoolVar(&c.strict, "strict", false, "give the exact dialect's answers, or refuse the whole test if anything is ill formed")
	cmd.Flags().BoolVar(&c.explain, "explain", false, "also show the group, the compared path, each matching rule, usage preferences, and where Google differs")
	cmd.Flags().BoolVar(&c.json, "json", false, "print a JSON object for each URL")
	registerLimits(cmd, &c.limits, "with --strict, ")
	cmd.MarkFlagsOneRequired("agent", "agents")
	cmd.MarkFlagsMutuallyExclusive("strict", "fallback")
	return cmd
}

func (c *check) run(cmd *cobra.Command, args []string) error {
	name, urls := args[0], args[1:]
	c.cmd, c.out.w = cmd, cmd.OutOrStdout()
	readsLines := len(urls) == 0 && c.lists == nil
	inputs := slices.Concat([]string{name}, c.lists, c.agentFiles)
	switch {
	case c.lists == nil && (c.format != "" || c.field != ""):
		return errors.New("--format and --field are for --urls")
	case readsLines && slices.Contains(inputs, stdinName):
		return errors.New("a file comes from standard input, so give the URLs as arguments")
	case c.strict && cmd.Flags().Changed("dialect") && c.dialect != robotsvm.Exact:
		return errors.New("--strict always uses the exact dialect")
	}
	if err := readsStdinOnce(inputs); err != nil {
		return err
	}
	body, err := c.read(cmd, name)
	if err != nil {
		return err
	}
	if c.strict { // no URL is answered until all have passed
		err := c.eachOtherURL(readsLines, func(url string) { urls = append(urls, strings.Clone(url)) })
		if err = cmp.Or(err, c.status.orNil()); err != nil {
			return err
		}
	}
	if err := c.compileAll(name, body, urls); err != nil {
		return err
	}

	for _, url := range urls {
		c.answer(url)
	}
	if !c.strict {
		err = c.eachOtherURL(readsLines, c.answer)
	}
	if err = cmp.Or(err, c.out.flush()); err == nil && c.expect.verdict != "" {
		var status exitStatus
		status, err = c.expect.conclude(cmd)
		c.status = max(c.status, status)
	}
	return cmp.Or(err, c.status.orNil())
}

// eachOtherURL calls f for each URL that is no argument. It is valid only during the call.
func (c *check) eachOtherURL(readsLines bool, f func(url string)) error {
	if readsLines {
		return c.out.eachLine(c.cmd.InOrStdin(), maxURL, f, nil)
	}
	for _, name := range c.lists {
		file, err := open(c.cmd, name)
		if err != nil {
			return err
		}
		err = c.eachInList(name, file, f)
		if file.Close(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (c *check) eachInList(name string, file io.Reader, f func(url string)) error {
	r, err := list.Open(file, name, list.Options{Format: c.format, Field: c.field, IsValid: explain.IsTarget})
	if err != nil {
		return err
	}
	defer r.Close()
	for b, line, total := new(list.Batch), int64(0), 0; ; {
		if err := r.Next(b); err == io.EOF && total == 0 && c.expect.verdict != "" {
			return errors.New("it has no URL, so --expect would assert nothing")
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		rows, lines := b.Rows()
		for _, row := range rows {
			if row.Err == nil {
				f(row.URL)
				continue
			}
			c.status = exitError
			complain(c.cmd, fmt.Errorf("%s:%d: %w", name, line+row.Line, row.Err))
		}
		line, total = line+lines, total+len(rows)
		if err := c.out.flush(); err != nil {
			return err
		}
	}
}

// compileAll compiles the file called name for each crawler. Only the strict tester looks at urls.
func (c *check) compileAll(name string, body []byte, urls []string) error {
	agents, err := c.names(c.cmd)
	if err != nil {
		return err
	}
	for _, agent := range agents {
		k := &crawler{name: agent, endings: map[uint64]string{}}
		if len(agents) > 1 {
			k.label = agent
		}
		if c.strict {
			k.rules, err = strict.Compile(body, agent, urls, c.limits)
		} else {
			k.rules, err = c.compile(body, agent, c.dialect)
		}
		if err == nil && c.explain {
			var google *robotsvm.Rules
			google, err = c.compile(body, agent, robotsvm.Google)
			k.explainer = explain.NewCrawler(k.rules, google)
		}
		if err != nil {
			return c.refuse(name, err)
		}
		c.crawlers = append(c.crawlers, k)
	}
	return nil
}

// refuse returns err, in the form that the flags ask for if it is the strict tester's.
func (c *check) refuse(name string, err error) error {
	refusal, refused := errors.AsType[strict.Refusal](err)
	for i := range refusal {
		if refusal[i].Input == strict.InputDocument {
			refusal[i].Input = name
		}
	}
	if refused && c.json {
		c.out.json(map[string]strict.Refusal{"refused": refusal})
		return cmp.Or[error](c.out.flush(), exitError)
	}
	return err
}

func (c *check) answer(url string) {
	for _, k := range c.crawlers {
		d := k.rules.Decide(url)
		if c.dialect == robotsvm.Google {
			explain.RefuseInvalid(&d, url)
		}
		if c.expect.verdict != "" {
			c.expect.note(c.cmd, url, k.name, &d)
		} else if !d.Allowed {
			c.status = max(c.status, exitNegative)
		}
		if d.Reason == robotsvm.ReasonInvalidTarget {
			c.status = exitError
		}
		k.print(&c.out, url, &d, c.json)
	}
}
