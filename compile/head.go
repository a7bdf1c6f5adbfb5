package compile

import "github.com/robotsvm/robotsvm/normalize"

// A Head sums up the top of the tree. Every path starts with '/', and for most
// the next byte starts no rule; then the Head gives all that a walk would,
// without a look at Code. The zero Head is right for the zero Program.
type Head struct {
	Best  Rank    // of the rules that match every path
	Loops [2]Loop // those entered at positions 0 and 1, or 0

	deeper [2]uint64 // the set of second bytes, modulo 128, that need the walk
}

// Settles reports whether h holds the outcome of the walk over path, which starts
// with '/' but need not be in normal form.
func (h *Head) Settles(path string) bool {
	return len(path) > 1 && h.deeper[path[1]>>6&1]>>(path[1]&63)&1 == 0
}

// Decides reports whether Best is the best rule that matches path.
func (h *Head) Decides(path string) bool { return h.Loops[0]|h.Loops[1] == 0 && h.Settles(path) }

func (h *Head) needsWalk(second byte) { h.deeper[second>>6&1] |= 1 << (second & 63) }

func (b *builder) setHead(p *Program) {
	h := &p.Head
	for _, c := range []byte{'%', normalize.Lead, normalize.Star} {
		h.needsWalk(c)
	}
	code, pc, depth := p.Code, int(p.Start), 0
	for pc != 0 {
		s := code.State(pc)
		label := code.label(s)
		if depth == 0 && label != "" && label[0] != '/' {
			break
		}
		if depth+len(label) > 1 {
			h.needsWalk(label[1-depth])
			break
		}
		depth += len(label)
		if s&Accept != 0 {
			h.Best = max(h.Best, code.Rank(pc, s, Accept))
		}
		if s&HasLoop != 0 {
			h.Loops[depth] = code.Loop(pc)
		}
		b.branches = code.appendBranches(b.branches[:0], pc)
		pc = 0
		for _, br := range b.branches {
			if depth == 1 {
				h.needsWalk(br.on)
			} else if br.on == '/' {
				pc = br.pc
			}
		}
		depth++
	}
}
