package compile

import (
	"bytes"
	"math"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A limit says which keys are better off with a fork than in a list.
type limit struct {
	keys int
	// A thread goes on by itself along each label that leads to no Accept. So many that are
	// alike are a crowd. Below a fork they share their text and their loop.
	crowd int
}

// The first list saves more than the others by needing no fork.
var firstList, innerList = limit{program.MaxList, 8}, limit{64, minShared}

// listRoom is more than any list takes, and lets a mask stand in for the checks of bounds.
const (
	listMask = 2047
	listRoom = listMask + 3*program.MaxList
)

// writeList writes keys as a list, unless that would pass a limit.
func (b *builder) writeList(keys []key, most limit) bool {
	pc, n := len(b.code), len(keys)
	if n > most.keys {
		return false
	}
	list := (*[listRoom]byte)(b.extend(listRoom))
	writeColumns(list, keys, b.view())
	lengths := list[program.ListSize+n:][:n]
	mayCrowd := n >= most.crowd && b.unshared+bytes.Count(lengths, []byte{program.MaxListed}) >= most.crowd
	if mayCrowd && pc < b.budget && isCrowded(keys, b.view(), most.crowd) {
		b.code = b.code[:pc]
		return false
	}

	kind, stride := program.State(0), program.LinkSize/2
	if pc > math.MaxUint16 {
		kind, stride = program.HasFarLabels, program.LinkSize
	}
	if bytes.IndexByte(lengths, 0) >= 0 {
		kind |= program.HasEmptyLabel
	}
	list[0], list[1] = byte(kind), byte(n)
	at := program.ListSize + 3*n
	for _, k := range keys {
		le.PutUint32(list[at&listMask:], uint32(k.pos)) // the next overwrites what is too much
		at += stride
	}
	b.code = b.code[:pc+at]
	return true
}

// writeColumns writes the three columns of bytes.
func writeColumns(list *[listRoom]byte, keys []key, code program.Code) {
	n := int(byte(len(keys)))
	for i, k := range keys {
		column := (*[3 * program.MaxList]byte)(list[(program.ListSize+i)&listMask:])
		over := k.len() - program.MaxListed
		length := program.MaxListed + over&(over>>31) // min, which here would be a branch that is hard to predict
		column[0], column[n], column[2*n] = code[k.pos], byte(length), code[int(k.pos)+program.Probe(length)]
	}
}

// isCrowded counts labels by a hash of their end, so it may say yes wrongly.
func isCrowded(keys []key, code program.Code, crowd int) bool {
	var counts [256]byte
	for _, k := range keys {
		n := min(k.len(), program.MaxListed)
		if end := int(k.pos) + n; code[end] != program.Accept {
			last := word.Load(string(code), max(end-word.Size, int(k.pos))) << (8 * max(word.Size-n, 0))
			hash := byte((last + uint64(n)) * 0x9E3779B97F4A7C15 >> 56)
			if counts[hash]++; int(counts[hash]) == crowd {
				return true
			}
		}
	}
	return false
}
