package word

import "encoding/binary"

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
	le := binary.LittleEndian
	a, b, c := le.Uint64(set[0][:]), le.Uint64(set[1][:]), le.Uint64(set[2][:])
	i := 0
	for ; i < len(s)-Size; i += Size {
		w := Load(s, i)
		if found := Zeros(w^a) | Zeros(w^b) | Zeros(w^c); found != 0 {
			return i + First(found)
		}
	}
	w := Padded(s, i)
	return min(i+First(Zeros(w^a)|Zeros(w^b)|Zeros(w^c)), len(s))
}
