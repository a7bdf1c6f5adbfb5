package compile

import "github.com/robotsvm/robotsvm/internal/program"

// setHead sums up the finished tree of l in its Head.
func (b *builder) setHead(l *program.Layout) {
	h := &l.Head
	for _, c := range []byte("%#*") { // in the normal form, these are another byte or none
		h.Exclude(c)
	}
	code, pc, depth := l.Code, int(l.Start), 0
	for pc != 0 {
		s := code.State(pc)
		label := code.Label(s)
		if depth == 0 && label != "" && label[0] != '/' {
			break
		}
		if depth+len(label) > 1 {
			h.Exclude(label[1-depth])
			break
		}
		depth += len(label)
		if s&program.Accept != 0 {
			h.Best = max(h.Best, code.Rank(pc, s, program.Accept))
		}
		if s&program.HasLoop != 0 {
			h.Loops[depth] = code.Loop(pc)
		}
		b.branches = code.AppendBranches(b.branches[:0], pc)
		pc = 0
		for _, br := range b.branches {
			if depth == 1 {
				h.Exclude(br.On)
			} else if br.On == '/' {
				pc = br.PC
			}
		}
		depth++
	}
}
