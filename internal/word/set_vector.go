//go:build (amd64 || arm64) && !purego

package word

// Index returns the index of the first byte of s that is in set, or len(s).
func (set *Set) Index(s string) int { return indexVector(set, s) }

//go:noescape
func indexVector(set *Set, s string) int
