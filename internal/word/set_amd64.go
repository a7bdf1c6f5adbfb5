//go:build !purego

package word

// Index returns the index of the first byte of s that is in set, or len(s).
func (set *Set) Index(s string) int { return indexSSE2(set, s) }

//go:noescape
func indexSSE2(set *Set, s string) int
