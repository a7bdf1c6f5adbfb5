package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/robotsvm/robotsvm/fuzz"
)

// An outcome is what one case came to.
type outcome int

const (
	same outcome = iota
	againstRFC
	otherChoice
	noAnswer
)

var headings = [...]string{againstRFC: "Against RFC 9309", otherChoice: "Left open by the RFC", noAnswer: "No answer"}

// A tally counts cases by outcome.
type tally [len(headings)]int

// A report holds what an engine made of the cases so far.
type report struct {
	ctx     context.Context
	name    string
	matcher fuzz.Matcher

	sources []string
	tallies []tally // by source
	groups  [len(headings)]map[string]*group
}

// A group is the findings of one kind.
type group struct {
	cases    int
	examples map[fuzz.Case]*fuzz.Finding
}

// maxFaultsInRow is more than the questions that any table asks of one file.
const maxFaultsInRow = 40

// add puts each case to the engine. It stops at an interrupt, or if the engine no longer answers at all.
func (r *report) add(source string, cases iter.Seq[fuzz.Case]) error {
	r.sources, r.tallies = append(r.sources, source), append(r.tallies, tally{})
	counts, faultsInRow := &r.tallies[len(r.tallies)-1], 0
	for c := range cases {
		o, f := same, fuzz.Compare(c, r.matcher)
		if f != nil {
			o = r.record(f)
		}
		if r.ctx.Err() != nil {
			return r.ctx.Err()
		}
		counts[o]++
		if faultsInRow++; o != noAnswer {
			faultsInRow = 0
		} else if faultsInRow == maxFaultsInRow {
			return fmt.Errorf("gave up on %s after %d cases in a row without an answer", r.name, faultsInRow)
		}
	}
	return nil
}

// record minimizes f and adds it to its group.
func (r *report) record(f *fuzz.Finding) outcome {
	// Each fault costs a new process, so only the first of its sort is minimized.
	isExample := f.Fault() == nil || r.groups[noAnswer][f.Fault().Error()] == nil
	if isExample {
		f.Minimize(r.matcher, time.Minute)
	}
	o, kind := againstRFC, f.Kind.String()
	if f.Fault() != nil {
		o, kind = noAnswer, f.Fault().Error()
	} else if f.Kind.Section == "" {
		o = otherChoice
	}
	if r.ctx.Err() != nil {
		return o // the engine was killed
	}
	if r.groups[o] == nil {
		r.groups[o] = map[string]*group{}
	}
	if r.groups[o][kind] == nil {
		r.groups[o][kind] = &group{examples: map[fuzz.Case]*fuzz.Finding{}}
	}
	g := r.groups[o][kind]
	if g.cases++; isExample {
		g.examples[f.Case] = f
	}
	return o
}

// print writes the counts, then each kind with its smallest examples, the commonest kind first.
func (r *report) print(out io.Writer, examples int) (total tally) {
	fmt.Fprintf(out, "%s, against the standard dialect of robotsvm\n\n", r.name)
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "source\tcases\tsame verdict\tagainst the RFC\tleft open\tno answer")
	row := func(name string, t tally) {
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\n", name, t[same]+t[againstRFC]+t[otherChoice]+t[noAnswer], t[same], t[againstRFC], t[otherChoice], t[noAnswer])
	}
	for i, t := range r.tallies {
		row(r.sources[i], t)
		for o, n := range t {
			total[o] += n
		}
	}
	row("total", total)
	w.Flush()

	for o, groups := range r.groups {
		if len(groups) > 0 {
			fmt.Fprintf(out, "\n== %s\n\n", headings[o])
		}
		for _, kind := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
			return cmp.Or(groups[b].cases-groups[a].cases, cmp.Compare(a, b))
		}) {
			fmt.Fprintf(out, "%s: %d\n", kind, groups[kind].cases)
			smallest := slices.SortedFunc(maps.Values(groups[kind].examples), func(a, b *fuzz.Finding) int {
				return cmp.Or(len(a.Robots+a.Path)-len(b.Robots+b.Path), cmp.Compare(a.Robots+a.Path+a.Token, b.Robots+b.Path+b.Token))
			})
			for _, f := range smallest[:min(examples, len(smallest))] {
				fmt.Fprintln(out, f)
			}
		}
	}
	return total
}
