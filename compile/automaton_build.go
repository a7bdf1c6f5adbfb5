package compile

import (
	"cmp"
	"slices"
)

// An AutomatonBuilder builds Automatons in memory that it reuses. The zero value
// is ready for use.
type AutomatonBuilder struct {
	a Automaton

	text     []byte    // the runs of all waits
	pending  []pending // by wait
	inner    []entry   // loops still to be added, each with the wait that enters it
	prefix   []byte
	visits   []visit
	branches []branch
	runs     []suffix // in order of length, from index 1
}

// A pending is the part of a wait's run, text[pos:end], that has no nodes yet.
type pending struct {
	pos, end uint32
	next     uint32 // the next wait at the same node
}

// A visit is a state reached by a branch, depth bytes into a run.
type visit struct {
	branch
	depth int
}

// A suffix is a run's place in the tree where its parent is its longest proper suffix.
type suffix struct {
	len, parent uint32
	size        uint32 // of its subtree
	heavy       uint32 // the child with the largest subtree
	id          uint32 // its index in Chains
}

// Build returns the Automaton of p, valid until the next call, in time linear in p.
func (b *AutomatonBuilder) Build(p *Program) *Automaton {
	b.listWaits(p)
	b.buildNodes()
	b.chainRuns()
	return &b.a
}

// keepAutomaton returns an Automaton for p to keep, without much spare capacity.
func keepAutomaton(p *Program) *Automaton {
	a := new(AutomatonBuilder).Build(p)
	return &Automaton{trim(a.Waits), trim(a.Chains), trim(a.entries), trim(a.nodes), trim(a.labels)}
}

func trim[T any](s []T) []T {
	if cap(s)-len(s) > len(s)/32 {
		return slices.Clone(s)
	}
	return s
}

// listWaits fills in Waits, all but their Run, and entries.
func (b *AutomatonBuilder) listWaits(p *Program) {
	a, code := &b.a, p.Code
	a.Waits = append(slices.Grow(a.Waits[:0], int(p.runCount)+1), Wait{})
	b.pending = append(slices.Grow(b.pending[:0], int(p.runCount)+1), pending{})
	a.entries, b.text = a.entries[:0], slices.Grow(b.text[:0], int(p.runBytes))

	b.eachState(code, int(p.Start), func(pc int, s State) {
		if s&HasLoop != 0 {
			a.entries = append(a.entries, entry{body: uint32(code.Loop(pc).Body())})
		}
	})
	slices.SortFunc(a.entries, func(x, y entry) int { return cmp.Compare(x.body, y.body) })
	for i := range a.entries {
		a.entries[i].wait = b.addLoop(code, int(a.entries[i].body))
		// Depth first, so that the waits of one rule, which fire in turn, lie together.
		for len(b.inner) > 0 {
			loop := b.inner[len(b.inner)-1]
			b.inner = b.inner[:len(b.inner)-1]
			next := b.addLoop(code, int(loop.body))
			a.Waits[loop.wait].Next = next
		}
	}
}

// addLoop adds the waits of the loop with the given body, and returns the first.
func (b *AutomatonBuilder) addLoop(code Code, body int) uint32 {
	a := &b.a
	first := len(a.Waits)
	b.eachState(code, body, func(pc int, s State) {
		if s&Actions != 0 {
			var wait Wait
			if s&(Accept|AcceptAtEnd) != 0 {
				wait.pc = uint32(pc)
			}
			if s&HasLoop != 0 {
				b.inner = append(b.inner, entry{uint32(code.Loop(pc).Body()), uint32(len(a.Waits))})
			}
			a.Waits = append(a.Waits, wait)
			pos := len(b.text)
			b.text = append(b.text, b.prefix...)
			b.pending = append(b.pending, pending{uint32(pos), uint32(len(b.text)), uint32(len(b.pending) - 1)})
		}
	})
	a.Waits[len(a.Waits)-1].pc |= lastWait
	return uint32(first)
}

// eachState calls f for each state that is reached from pc without passing a
// loop, with b.prefix set to the text that leads through it.
func (b *AutomatonBuilder) eachState(code Code, pc int, f func(pc int, s State)) {
	b.prefix = b.prefix[:0]
	for {
		s := code.State(pc)
		b.prefix = append(b.prefix, code.label(s)...)
		f(pc, s)
		if s.fanout() > 0 {
			b.branches = code.appendBranches(b.branches[:0], pc)
			for _, br := range b.branches {
				b.visits = append(b.visits, visit{br, len(b.prefix)})
			}
		}
		if len(b.visits) == 0 {
			return
		}
		v := b.visits[len(b.visits)-1]
		b.visits = b.visits[:len(b.visits)-1]
		pc, b.prefix = v.pc, append(b.prefix[:v.depth], v.on)
	}
}

// buildNodes builds the trie of runs level by level, so that all which a node's
// failure link depends on is finished before it. Until a node's turn comes, its
// run field holds the list of the waits that pass through it.
func (b *AutomatonBuilder) buildNodes() {
	a := &b.a
	a.nodes = append(slices.Grow(a.nodes[:0], len(b.text)+2), node{run: uint32(len(a.Waits) - 1)})
	a.labels = append(slices.Grow(a.labels[:0], len(b.text)+1), 0)
	b.runs = append(b.runs[:0], suffix{})

	var childOn [256]uint32 // a child of the current node if not below its first
	depth, levelEnd := uint32(0), 1
	for n := 0; n < len(a.nodes); n++ {
		if n == levelEnd {
			depth, levelEnd = depth+1, len(a.nodes)
		}
		this := &a.nodes[n]
		list := this.run
		this.children, this.run = uint32(len(a.nodes)), 0
		this.run = a.nodes[this.fail].run
		isRun := false
		for w := list; w != 0; w = list {
			rest := &b.pending[w]
			list = rest.next
			if rest.pos == rest.end {
				if !isRun {
					b.runs = append(b.runs, suffix{len: depth, parent: this.run, size: 1})
					this.run, isRun = uint32(len(b.runs)-1), true
				}
				a.Waits[w].Run = this.run
				continue
			}
			c := b.text[rest.pos]
			rest.pos++
			if childOn[c] < this.children {
				var fail uint32
				if n != 0 {
					fail = a.Step(this.fail, a.labels[n], c)
				}
				childOn[c] = uint32(len(a.nodes))
				a.nodes, a.labels = append(a.nodes, node{fail: fail}), append(a.labels, c)
			}
			child := &a.nodes[childOn[c]]
			rest.next, child.run = child.run, w
		}
	}
	a.nodes = append(a.nodes, node{children: uint32(len(a.nodes))})
}

// chainRuns renumbers the runs so that each heavy path is consecutive, and fills in Chains.
func (b *AutomatonBuilder) chainRuns() {
	a, runs := &b.a, b.runs
	for r := len(runs) - 1; r > 0; r-- {
		if runs[r].parent != 0 {
			parent := &runs[runs[r].parent]
			parent.size += runs[r].size
			if runs[r].size > runs[parent.heavy].size {
				parent.heavy = uint32(r)
			}
		}
	}
	a.Chains = append(slices.Grow(a.Chains[:0], len(runs)), Chain{})
	for r := 1; r < len(runs); r++ {
		top, up := uint32(len(a.Chains)), runs[runs[r].parent].id
		for h := uint32(r); h != 0 && runs[h].id == 0; h = runs[h].heavy {
			runs[h].id = uint32(len(a.Chains))
			a.Chains = append(a.Chains, Chain{top, up, runs[h].len})
		}
	}
	for i := range a.nodes {
		a.nodes[i].run = runs[a.nodes[i].run].id
	}
	for i := range a.Waits {
		a.Waits[i].Run = runs[a.Waits[i].Run].id
	}
}
