package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/cmd/internal/list"
	"github.com/robotsvm/robotsvm/cmd/internal/printable"
	"github.com/robotsvm/robotsvm/internal/uri"
	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/strict"
	"github.com/robotsvm/robotsvm/usage"
)

// maxURL has room for a million characters of any script, escaped.
const maxURL = 16 << 20

type check struct {
	crawlerFlags
	listFlags
	urls                  string
	strict, explain, json bool
	limits                strict.Limits

	rules, google *robotsvm.Rules
	preferences   *usage.Preferences
	out           output
	endings       map[uint64]string // what follows the URL in a line of JSON
	status        exitStatus
}

func newCheckCommand() *cobra.Command {
	c := &check{endings: map[uint64]string{}}
	cmd := &cobra.Command{
		Use:   "check --agent TOKEN FILE [URL...]",
		Short: "Say whether a robots.txt allows URLs",
		Long: `Say whether the robots.txt in FILE (- for standard input) allows each URL or path.
With no URL and no --urls, they are read from standard input, one a line.

Each answer is a line of four fields parted by tabs: allowed, disallowed or invalid;
the URL; the line of the winning rule, or 0; and that rule's text, or a cause.

Exit status: 0 if all are allowed, 1 if some are disallowed, 2 on an error or an invalid URL.`,
		Example: "  robotsvm check --agent ExampleBot robots.txt https://example.com/private/a /public",
		Args:    cobra.MinimumNArgs(1),
		RunE:    c.run,
	}
	c.crawlerFlags.register(cmd)
	c.listFlags.register(cmd)
	cmd.Flags().StringVar(&c.urls, "urls", "", "also check the URLs of a `LIST`, such as a table or a sitemap")
	cmd.Flags().BoolVar(&c.strict, "strict", false, "give the exact dialect's answers, or refuse the whole test if anything is ill formed")
	cmd.Flags().BoolVar(&c.explain, "explain", false, "also show the group, the compared path, each matching rule, usage preferences, and where Google differs")
	cmd.Flags().BoolVar(&c.json, "json", false, "print a JSON object for each URL")
	registerLimits(cmd, &c.limits, "with --strict, ")
	cmd.MarkFlagsMutuallyExclusive("strict", "fallback")
	return cmd
}

func (c *check) run(cmd *cobra.Command, args []string) error {
	name, urls := args[0], args[1:]
	if c.urls == "" && (c.format != "" || c.field != "") {
		return errors.New("--format and --field are for --urls")
	}
	if name == stdinName && (len(urls) == 0 && c.urls == "" || c.urls == stdinName) {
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
		c.preferences = usage.Of(c.rules)
		c.google, err = c.compile(name, body, robotsvm.Google)
	}
	if err != nil {
		return err
	}

	for _, url := range urls {
		c.answer(url)
	}
	if !c.strict {
		err = c.eachOtherURL(cmd, len(urls) > 0, c.answer)
	}
	return cmp.Or(err, c.out.flush(), c.status.orNil())
}

// eachOtherURL calls f for each URL that is no argument. It is valid only during the call.
func (c *check) eachOtherURL(cmd *cobra.Command, hasArguments bool, f func(url string)) error {
	switch {
	case c.urls != "":
		file, err := open(cmd, c.urls)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := c.eachInList(cmd, file, f); err != nil {
			return fmt.Errorf("%s: %w", c.urls, err)
		}
	case !hasArguments:
		return c.out.eachLine(cmd.InOrStdin(), maxURL, f, nil)
	}
	return nil
}

func (c *check) eachInList(cmd *cobra.Command, file io.Reader, f func(url string)) error {
	r, err := list.Open(file, c.urls, list.Options{Format: c.format, Field: c.field, IsValid: func(target string) bool { return uri.Tail(target) != "" }})
	if err != nil {
		return err
	}
	defer r.Close()
	for b, line := new(list.Batch), int64(0); ; {
		if err := r.Next(b); err == io.EOF {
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
			complain(cmd, fmt.Errorf("%s:%d: %w", c.urls, line+row.Line, row.Err))
		}
		line += lines
		if err := c.out.flush(); err != nil {
			return err
		}
	}
}

// compileStrictly returns all URLs, since none is answered until all have passed.
func (c *check) compileStrictly(cmd *cobra.Command, name string, body []byte, urls []string) (_ []string, err error) {
	err = c.eachOtherURL(cmd, len(urls) > 0, func(url string) { urls = append(urls, strings.Clone(url)) })
	if err = cmp.Or(err, c.status.orNil()); err != nil {
		return nil, err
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
		c.out.json(c.explainURL(url))
	case c.json:
		c.printJSON(url, &d)
	default:
		row := append(append(c.out.buf, explain.Verdict(&d)...), '\t')
		row = append(printable.Append(row, url), '\t')
		row = append(strconv.AppendInt(row, int64(d.Line), 10), '\t')
		c.out.buf = append(printable.Append(row, explain.Grounds(&d)), '\n')
		if c.explain && d.Reason != robotsvm.ReasonInvalidTarget {
			c.printDetails(c.explainURL(url).Details)
		}
	}
}

var needsQuoting = word.NewSet(`"\`)

// printJSON is output.json for a Result without Details. It encodes each Decision only once.
func (c *check) printJSON(url string, d *robotsvm.Decision) {
	const start = `{"url":"`
	if !word.IsPrintable(url) || needsQuoting.Index(url) < len(url) {
		c.out.json(explain.Result{URL: url, Outcome: explain.NewOutcome(*d)})
		return
	}
	key := uint64(d.Line)<<32 | uint64(d.Specificity)<<3 | uint64(d.Reason)
	rest, ok := c.endings[key]
	if !ok {
		var line output
		line.json(explain.Result{Outcome: explain.NewOutcome(*d)})
		rest = string(line.buf[len(start):])
		c.endings[key] = rest
	}
	c.out.buf = append(append(append(c.out.buf, start...), url...), rest...)
}

func (c *check) explainURL(url string) explain.Result {
	r := explain.URL(c.rules, c.google, url)
	for use := range usage.AITrain + 1 {
		if p := c.preferences.Decide(url, use); p.Answer != usage.Unstated {
			r.Usage = append(r.Usage, explain.Preference{Use: use.String(), Answer: p.Answer.String(), Line: p.Line, Text: p.Text})
		}
	}
	return r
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
	for _, p := range d.Usage {
		c.out.printf("  usage   %v: %v, by line %d: %s", p.Use, p.Answer, p.Line, p.Text)
	}
	if g := d.Google; g != nil {
		grounds := "as no rule matches"
		if g.Line != 0 {
			grounds = fmt.Sprintf("by line %d: %s", g.Line, g.Rule)
		}
		c.out.printf("  google  decides otherwise: %s %s", g.Verdict, grounds)
	}
}
