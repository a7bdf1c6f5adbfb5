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

// Settles reports whether h holds the outcome of the walk for every path with
// this second byte, in normal form or not.
func (h *Head) Settles(second byte) bool { return h.deeper[second>>6&1]>>(second&63)&1 == 0 }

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
