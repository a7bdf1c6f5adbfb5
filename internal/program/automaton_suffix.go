package program

import "github.com/robotsvm/robotsvm/internal/octet"

// A suffix is a run's place in the tree where its parent is its longest proper suffix.
type suffix struct {
	len, parent uint32
	size        uint32 // of its subtree
	heavy       uint32 // the child with the largest subtree
	id          uint32 // its index in Chains
}

// linkSuffixes fills in the nodes' links, and runs. It takes the nodes in order
// of their length in bytes, so that all suffixes of one are finished before it.
func (b *builder) linkSuffixes() {
	for child := b.firstChild(0); child < b.firstChild(1); child++ {
		b.fromRoot[b.symbols[child]] = child
	}
	for c := byte(0xFF); b.isEscape(c); c-- {
		escape := octet.AppendEscape(make([]byte, 0, escapeLen), c)
		if digits := b.Step(b.fromRoot[escape[1]], 0, escape[2]); b.fromRoot[c] == 0 {
			b.fromRoot[c] = digits
		} else {
			b.nodes[b.fromRoot[c]].fail = digits
		}
	}

	b.runs = make([]suffix, 1, b.runCount+1)
	byLength := [escapeLen + 1][]uint32{{0}} // a ring
	for length, left := 0, len(b.nodes); left > 0; length++ {
		level := &byLength[length%len(byLength)]
		for _, n := range *level {
			this := &b.nodes[n]
			isRun := this.run != 0
			this.run = 0 // the root is its own fail
			if this.run = b.nodes[this.fail].run; isRun {
				b.runs = append(b.runs, suffix{len: uint32(length), parent: this.run, size: 1})
				this.run = uint32(len(b.runs) - 1)
			}
			for child, end := b.firstChild(n), b.firstChild(n+1); child < end; child++ {
				c, width := b.symbols[child], 1
				if b.isEscape(c) {
					width = escapeLen
				}
				if n != 0 {
					b.nodes[child].fail = b.Step(this.fail, b.symbols[n], c)
				}
				later := &byLength[(length+width)%len(byLength)]
				*later = append(*later, child)
			}
		}
		left, *level = left-len(*level), (*level)[:0]
	}
}

func (b *builder) isEscape(symbol byte) bool { return b.Folds && symbol >= 0x80 }

// chainRuns renumbers the runs so that each heavy path is consecutive, and fills in Chains.
func (b *builder) chainRuns() {
	runs := b.runs
	for r := len(runs) - 1; r > 0; r-- {
		if runs[r].parent != 0 {
			parent := &runs[runs[r].parent]
			parent.size += runs[r].size
			if runs[r].size > runs[parent.heavy].size {
				parent.heavy = uint32(r)
			}
		}
	}
	b.Chains = make([]Chain, 1, len(runs))
	for r := 1; r < len(runs); r++ {
		top, up := uint32(len(b.Chains)), runs[runs[r].parent].id
		for h := uint32(r); h != 0 && runs[h].id == 0; h = runs[h].heavy {
			runs[h].id = uint32(len(b.Chains))
			b.Chains = append(b.Chains, Chain{top, up, runs[h].len})
		}
	}
	for i := range b.nodes {
		b.nodes[i].run = runs[b.nodes[i].run].id
	}
	for i := 1; i < len(b.Waits); i++ {
		w := &b.Waits[i]
		w.run = w.run&^runMask | b.nodes[w.run&runMask].run
	}
}
