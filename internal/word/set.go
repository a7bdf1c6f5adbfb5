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
		if found := Find(w, set[0][0]) | Find(w, set[1][0]) | Find(w, set[2][0]); found != 0 {
			return min(i+First(found), len(s))
		}
	}
	return len(s)
}
