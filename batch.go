package robotsvm

import (
	"runtime"
	"slices"
)

// A Query is a target with the rules of its origin, and room for the answer. DecideEach
// replaces nil Rules by DisallowAll.
type Query struct {
	Rules    *Rules
	Target   string
	Decision Decision
}

// DecideEach sets the Decision of each query. With more sites than the processor's
// caches hold, a match is mostly a wait for memory, and here those waits overlap.
func DecideEach(queries []Query) {
	const overlapped = 32
	var sum byte
	for block := range slices.Chunk(queries, overlapped) {
		// Each loop is short and no load in it needs another, so the processor runs far ahead.
		for i := range block {
			if block[i].Rules == nil {
				block[i].Rules = DisallowAll()
			}
			sum += byte(block[i].Rules.layout().Reach)
		}
		var last *Rules
		for i := range block {
			if r := block[i].Rules; r != last {
				last, sum = r, sum+r.layout().Touch()
			}
		}
		for i := range block {
			from, to := block[i].Rules.Decide(block[i].Target), &block[i].Decision // copied whole, it would stall on its narrow stores
			to.Allowed, to.Reason, to.Line, to.Specificity, to.Text = from.Allowed, from.Reason, from.Line, from.Specificity, from.Text
		}
	}
	runtime.KeepAlive(sum)
}
