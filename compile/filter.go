package compile

import "math/bits"

// FilterDepth is the number of leading bytes of a run that a Filter knows.
const FilterDepth = 4

// A Filter tells at which positions of a path a run may start; a run is the
// literal text that follows a loop. It may say yes wrongly, but never no.
//
// Runs are dealt into eight buckets, one for each bit of an entry. Byte c may be
// byte k of a run in the buckets f[k].Low[c&15] & f[k].High[c>>4]. Tables of
// sixteen entries are what a vector shuffle looks up for 32 positions at once
// (the idea of Hyperscan's Teddy).
//
// A loop takes one bucket for each of its runs, up to all eight, so small loops
// share a Filter.
type Filter [FilterDepth]struct{ Low, High [16]byte }

const (
	filterSize  = FilterDepth * 32
	filterAlign = 64 // a cache line; it also lets a Loop reach past the lines of any file
	buckets     = 8

	// Past these bounds, loops go unfiltered. That costs speed only, and keeps
	// memory in proportion when a file is all stars.
	bytesPerFilter = 64 // of rules' text
	spareFilters   = 8
	maxFilters     = 8192
	maxFilterAt    = (1<<(64-filterShift) - 1) * filterAlign
)

// add puts run into the buckets of mask.
func (f *Filter) add(run []byte, mask byte) {
	for k := range f {
		if k < len(run) {
			f[k].Low[run[k]&15] |= mask
			f[k].High[run[k]>>4] |= mask
			continue
		}
		all := uint64(mask) * 0x0101010101010101
		for _, half := range [...][]byte{f[k].Low[:8], f[k].Low[8:], f[k].High[:8], f[k].High[8:]} {
			le.PutUint64(half, le.Uint64(half)|all)
		}
	}
}

// filters deals out the buckets of the Filters of the program being built.
type filters struct {
	at    int  // offset of the last Filter
	free  int  // its unused buckets, the highest ones
	left  int  // how many more Filters the program may have
	spent bool // unfiltered has been called
}

// newLoop returns a Loop, yet without a body, whose runs start the keys in list.
func (b *builder) newLoop(list keyID) Loop {
	runs := 0
	for id := list; id != 0; id = b.keys[id].next {
		runs++
		b.runBytes += int(b.keys[id].stop - b.keys[id].pos)
	}
	b.runCount += runs
	f, need := &b.filters, min(runs, buckets)
	var sieve Loop
	if f.free < need {
		at := (len(b.code) + filterAlign - 1) &^ (filterAlign - 1)
		if f.left == 0 || at > maxFilterAt {
			return b.unfiltered()
		}
		b.code = append(b.code, make([]byte, at+filterSize-len(b.code))...)
		f.at, f.free, f.left = at, buckets, f.left-1
		if runs >= minSieveRuns {
			sieve = b.writeSieve(list, runs)
		}
	}
	first := byte(1) << (buckets - f.free)
	f.free -= need

	loop := Loop(f.at/filterAlign)<<filterShift | sieve
	filter := Code(b.view()).Filter(loop)
	var used byte
	for id, i := list, 0; id != 0; id, i = b.keys[id].next, i+1 {
		run := b.code[b.keys[id].pos:b.keys[id].stop]
		mask := bits.RotateLeft8(first, i)
		if need == buckets {
			mask = bucketOf(run)
		}
		filter.add(run, mask)
		used |= mask
	}
	return loop | Loop(used)<<bucketsShift
}

// unfiltered returns a Loop that lets every position pass. It takes over the
// first bucket of the last Filter, whose other loops are slowed but stay right.
func (b *builder) unfiltered() Loop {
	f := &b.filters
	loop := Loop(f.at/filterAlign)<<filterShift | 1<<bucketsShift
	if !f.spent {
		Code(b.view()).Filter(loop).add(nil, 1)
		f.spent, f.free, f.left = true, 0, 0
	}
	return loop
}

// bucketOf deals the runs of a large loop. Runs that start alike go together,
// and short ones go apart, since they let any byte pass after their end.
func bucketOf(run []byte) byte {
	if len(run) < FilterDepth-1 {
		return 1
	}
	return 2 << ((uint(run[0])*31 + uint(run[1])) % (buckets - 1))
}
