package program

// The trie of runs is built level by level, in the manner of a radix sort. A level
// is one array, so that on a large file its cache misses overlap.

// A pending is a wait on its way down the trie.
type pending struct {
	wait     uint32
	pos, end uint32 // what is left of its run, in the code
	symbol   int32  // that it takes from the current level, or ended
}

const ended = -1

// buildTrie makes the nodes. Until a node's turn comes, its run field counts the
// waits that reach it; afterwards it is 1 if a run ends there. The run of each
// wait becomes its node.
func (b *builder) buildTrie() {
	b.nodes, b.symbols = make([]node, 1, b.runSymbols+1), make([]byte, 1, b.runSymbols+1)
	b.offsets = make([]uint16, 0, b.runSymbols+2)
	b.nodes[0].run = uint32(len(b.pending))

	var children [256]child
	level, next := b.pending, make([]pending, 0, len(b.pending))
	for n := 0; len(level) > 0; level, next = next, level[:0] {
		b.takeSymbols(level)
		for rest := level; len(rest) > 0; n++ {
			count := b.nodes[n].run
			next, rest = b.addChildren(n, rest[:count], &children, next), rest[count:]
		}
	}
	b.startChildren() // to end those of the last node
}

func (b *builder) takeSymbols(level []pending) {
	for i := range level {
		p := &level[i]
		if p.pos == p.end {
			p.symbol = ended
			continue
		}
		c, width := b.code[p.pos], 1
		if c == '%' && b.Folds {
			c, width = Fold(string(b.code[p.pos:p.end]))
		}
		p.symbol, p.pos = int32(c), p.pos+uint32(width)
	}
}

// A child is where a symbol leads from the current node.
type child struct {
	node uint32 // stale if below the current node's first child
	at   uint32 // where its next wait goes in the next level
}

// addChildren adds the children of node n, which the given waits reach. It appends
// to next those that go on, child by child.
func (b *builder) addChildren(n int, waits []pending, children *[256]child, next []pending) []pending {
	first := b.startChildren()
	b.nodes[n].run = 0
	if p := waits[0]; len(waits) == 1 && p.symbol != ended { // as at most nodes
		b.nodes, b.symbols = append(b.nodes, node{run: 1}), append(b.symbols, byte(p.symbol))
		return append(next, p)
	}
	for _, p := range waits {
		if p.symbol == ended {
			b.runCount += int(1 - b.nodes[n].run)
			b.nodes[n].run = 1
			b.Waits[p.wait].run |= uint32(n)
			continue
		}
		c := &children[byte(p.symbol)]
		if c.node < first {
			c.node = uint32(len(b.nodes))
			b.nodes, b.symbols = append(b.nodes, node{}), append(b.symbols, byte(p.symbol))
		}
		b.nodes[c.node].run++
	}
	at := uint32(len(next))
	for i, symbol := range b.symbols[first:] {
		children[symbol].at, at = at, at+b.nodes[int(first)+i].run
	}
	next = next[:at]
	for _, p := range waits {
		if p.symbol != ended {
			c := &children[byte(p.symbol)]
			next[c.at] = p
			c.at++
		}
	}
	return next
}

// startChildren notes that the children of the next node in turn start here.
func (b *builder) startChildren() (first uint32) {
	first = uint32(len(b.nodes))
	if len(b.offsets)%nodesPerBase == 0 {
		b.bases = append(b.bases, first)
	}
	b.offsets = append(b.offsets, uint16(first-b.bases[len(b.bases)-1]))
	return first
}
