package program

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/pattern"
)

// String returns the program as text, one numbered state a line:
//
//	0	"/" star -> 1 "p" -> 2
//	1	".pdf" end accept(disallow 5, line 3)
//	2	"rivate" accept(disallow 8, line 2)
//
// A state matches its label. It may then accept a rule, given by its verdict,
// specificity and line; do so only at the end of the path; enter a loop; and
// branch on the next byte. Text is in normal form, quoted as in Go.
func (p Program) String() string {
	if p.layout.Start == 0 {
		return "0\tfail\n"
	}
	var out strings.Builder
	var branches []Branch
	code, states := p.layout.Code, []int{int(p.layout.Start)}
	number := func(pc int) int {
		states = append(states, pc)
		return len(states) - 1
	}
	accept := func(r pattern.Rank) string {
		verdict := "disallow"
		if r.Allows() {
			verdict = "allow"
		}
		line, specificity, _ := code.Rule(r)
		return fmt.Sprintf("accept(%s %d, line %d)", verdict, specificity, line)
	}
	for i := 0; i < len(states); i++ {
		pc := states[i]
		s := code.State(pc)
		fmt.Fprintf(&out, "%d\t%+q", i, code.Label(s))
		if s&Accept != 0 {
			fmt.Fprintf(&out, " %s", accept(code.Rank(pc, s, Accept)))
		}
		if s&AcceptAtEnd != 0 {
			fmt.Fprintf(&out, " end %s", accept(code.Rank(pc, s, AcceptAtEnd)))
		}
		if s&HasLoop != 0 {
			fmt.Fprintf(&out, " star -> %d", number(code.Loop(pc).Body()))
		}
		branches = code.AppendBranches(branches[:0], pc)
		slices.SortFunc(branches, func(a, b Branch) int { return cmp.Compare(a.On, b.On) })
		for _, br := range branches {
			fmt.Fprintf(&out, " %+q -> %d", []byte{br.On}, number(br.PC))
		}
		out.WriteByte('\n')
	}
	return out.String()
}
