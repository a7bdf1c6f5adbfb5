package program

import (
	"fmt"
	"strings"
)

// String returns the program as text, one numbered state a line:
//
//	0	"/" star -> 1 "" -> 2
//	1	".pdf" end accept(disallow 5, line 3)
//	2	"private" accept(disallow 8, line 2) | "a" star "b" accept(allow 3, line 4)
//
// A thread matches text, which is in normal form and quoted as in Go. It may then
// accept a rule, given by its verdict, specificity and line; do so only at the end of
// the path; enter a loop; or go to another state. It takes all sides of a '|'.
func (p Program) String() string {
	l := &p.layout
	if l.Head.Start|l.Head.Loop == 0 {
		return "0\tfail\n"
	}
	d := dump{code: l.Code}
	d.WriteString("0\t\"/\"")
	if l.Head.Loop != 0 {
		d.action(int(l.Head.Loop))
	}
	if l.Head.Start != 0 {
		d.WriteString(` ""`)
		d.link(int(l.Head.Start))
	}
	for i := 0; i < len(d.states); i++ {
		fmt.Fprintf(&d, "\n%d\t", i+1)
		d.state(d.states[i])
	}
	return d.String() + "\n"
}

type dump struct {
	strings.Builder
	code   Code
	states []int // by number, from 1
	edges  []edge
}

func (d *dump) state(pc int) {
	s := d.code.State(pc)
	if s.IsFork() {
		fmt.Fprintf(d, "%+q", d.code.Label(s))
	}
	d.edges = d.code.appendEdges(d.edges[:0], pc)
	for i, e := range d.edges {
		switch {
		case e.toState:
			fmt.Fprintf(d, " %+q", e.text)
			d.link(e.to)
			continue
		case s.IsFork():
		case i > 0:
			fmt.Fprintf(d, " | %+q", e.text)
		default:
			fmt.Fprintf(d, "%+q", e.text)
		}
		d.action(e.to)
	}
}

func (d *dump) link(pc int) {
	d.states = append(d.states, pc)
	fmt.Fprintf(d, " -> %d", len(d.states))
}

// action prints the action at pc, and the rest of its pattern.
func (d *dump) action(pc int) {
	for d.code[pc] == Star {
		var ends bool
		if pc, ends = d.code.PastStars(pc); !ends {
			run := d.code.Literal(pc)
			fmt.Fprintf(d, " star %+q", run)
			pc += len(run)
		}
	}
	switch d.code[pc] {
	case SharedStar:
		d.WriteString(" star")
		d.link(d.code.Loop(pc).Start())
		return
	case AcceptAtEnd:
		d.WriteString(" end")
		pc++
	}
	rank, verdict := d.code.Rank(pc), "disallow"
	if rank.Allows() {
		verdict = "allow"
	}
	line, specificity, _ := d.code.Rule(rank)
	fmt.Fprintf(d, " accept(%s %d, line %d)", verdict, specificity, line)
}
