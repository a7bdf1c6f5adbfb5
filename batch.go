package robotsvm

import (
	"runtime"
	"slices"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/uri"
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
	const overlapped = 64
	var sum byte
	var room [overlapped * program.MaxLikely]*byte
	for block := range slices.Chunk(queries, overlapped) {
		// The loops that load are short and no load in them needs another, so the processor runs far ahead.
		for i := range block {
			if block[i].Rules == nil {
				block[i].Rules = DisallowAll()
			}
			sum += byte(block[i].Rules.layout().Reach)
		}
		places := room[:0]
		for i := range block {
			if path := uri.Tail(block[i].Target); path != "" && (i == 0 || block[i].Rules != block[i-1].Rules) {
				places = block[i].Rules.layout().AppendLikely(places, path)
			}
		}
		for _, place := range places {
			sum += *place
		}
		for i := range block {
			from, to := block[i].Rules.Decide(block[i].Target), &block[i].Decision // copied whole, it would stall on its narrow stores
			to.Allowed, to.Reason, to.Line, to.Specificity, to.Text = from.Allowed, from.Reason, from.Line, from.Specificity, from.Text
		}
	}
	runtime.KeepAlive(sum)
}
