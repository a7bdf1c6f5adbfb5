//go:build !compare

package main

import (
	"fmt"
	"slices"

	"github.com/robotsvm/robotsvm"
)

// addBatch adds stream as it is asked through DecideEach, 256 queries at a time.
func addBatch(s *suite, name string, stream []query, want []bool) error {
	queries := make([]robotsvm.Query, 256)
	pass := func(check func(robotsvm.Query)) {
		for part := range slices.Chunk(stream, len(queries)) {
			for i, q := range part {
				queries[i].Rules, queries[i].Target = q.matcher.(*robotsvm.Rules), q.target
			}
			robotsvm.DecideEach(queries[:len(part)])
			for i := 0; check != nil && i < len(part); i++ {
				check(queries[i])
			}
		}
	}
	var got []bool
	if pass(func(q robotsvm.Query) { got = append(got, q.Decision.Allowed) }); !slices.Equal(got, want) {
		return fmt.Errorf("%s: DecideEach is wrong", name)
	}
	s.addTimed(name, "batch", ours, len(stream), func() { pass(nil) })
	return nil
}
