package word

// A Set is three bytes to search for, each repeated to the width of a vector.
type Set [3][16]byte

// NewSet returns the Set of one to three bytes.
func NewSet(members string) (set Set) {
	for k := range set {
		for i := range set[k] {
			set[k][i] = members[k%len(members)]
		}
	}
	return set
}

// indexPortable is Index in Go.
func indexPortable(set *Set, s string) int {
	for i := 0; i < len(s); i += Size {
		w := Padded(s, i)
		if k := min(Index(w, set[0][0]), Index(w, set[1][0]), Index(w, set[2][0])); k < Size {
			return min(i+k, len(s))
		}
	}
	return len(s)
}
