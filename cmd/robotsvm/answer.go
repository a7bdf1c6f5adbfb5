package main

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/cmd/internal/printable"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A crawler is one that check answers for.
type crawler struct {
	name      string
	label     string // its name, if there are several
	rules     *robotsvm.Rules
	explainer *explain.Crawler  // only with --explain
	endings   map[uint64]string // what follows the URL in a line of JSON
}

func (k *crawler) print(out *output, url string, d *robotsvm.Decision, asJSON bool) {
	switch {
	case asJSON && k.explainer != nil:
		out.json(k.explain(url))
	case asJSON:
		k.printJSON(out, url, d)
	default:
		row := append(append(out.buf, explain.Verdict(d)...), '\t')
		row = append(printable.Append(row, url), '\t')
		row = append(strconv.AppendInt(row, int64(d.Line), 10), '\t')
		if row = printable.Append(row, explain.Grounds(d)); k.label != "" {
			row = append(append(row, '\t'), k.label...)
		}
		if out.buf = append(row, '\n'); k.explainer != nil && d.Reason != robotsvm.ReasonInvalidTarget {
			printDetails(out, k.explain(url).Details)
		}
	}
}

var needsQuoting = word.NewSet(`"\`)

// printJSON is output.json for a Result without Details. It encodes each Decision only once.
func (k *crawler) printJSON(out *output, url string, d *robotsvm.Decision) {
	const start = `{"url":"`
	if !word.IsPrintable(url) || needsQuoting.Index(url) < len(url) {
		out.json(explain.Result{URL: url, Agent: k.label, Outcome: explain.NewOutcome(*d)})
		return
	}
	key := uint64(d.Line)<<32 | uint64(d.Specificity)<<3 | uint64(d.Reason)
	rest, ok := k.endings[key]
	if !ok {
		var line output
		line.json(explain.Result{Agent: k.label, Outcome: explain.NewOutcome(*d)})
		rest = string(line.buf[len(start):])
		k.endings[key] = rest
	}
	out.buf = append(append(append(out.buf, start...), url...), rest...)
}

func (k *crawler) explain(url string) explain.Result {
	r := k.explainer.Explain(url)
	r.Agent = k.label
	return r
}

func printDetails(out *output, d *explain.Details) {
	out.printf("  group   %s", cmp.Or(d.Group, "none"))
	out.printf("  path    %s", d.Path)
	label := "winner"
	for _, m := range d.Matches {
		out.printf("  %-7s line %d, specificity %d: %s", label, m.Line, m.Specificity, m.Text)
		label = "match"
	}
	if len(d.Matches) == 0 {
		out.printf("  winner  none")
	}
	for _, p := range d.Usage {
		out.printf("  usage   %v: %v, by line %d: %s", p.Use, p.Answer, p.Line, p.Text)
	}
	if g := d.Google; g != nil {
		grounds := "as no rule matches"
		if g.Line != 0 {
			grounds = fmt.Sprintf("by line %d: %s", g.Line, g.Rule)
		}
		out.printf("  google  decides otherwise: %s %s", g.Verdict, grounds)
	}
}
