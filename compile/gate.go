package compile

import (
	"math/bits"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A loop takes one bucket of a Gate for each of its runs, up to all eight, so small
// loops share a Gate.
const buckets = 8

// Past these bounds, loops go ungated. That costs speed only, and keeps memory in
// proportion when a file is all stars.
const (
	bytesPerGate = 64 // of the file
	spareGates   = 8
	maxGates     = 8192
)

const (
	minSieveRuns     = 16
	sieveBytesPerRun = 8 // at least; and less than twice that
)

// gates deals out the buckets of the Gates of the program being built.
type gates struct {
	at    int  // offset of the last Gate
	free  int  // its unused buckets, the highest ones
	left  int  // how many more Gates the program may have
	spent bool // ungated has been called
}

// newLoop returns a Loop, yet without a body, whose runs start the keys in list.
func (b *builder) newLoop(list keyID) program.Loop {
	runs := 0
	for id := list; id != 0; id = b.keys[id].next {
		runs++
		b.runBytes += int(b.keys[id].stop - b.keys[id].pos)
	}
	b.runCount += runs
	g, need := &b.gates, min(runs, buckets)
	var sieve program.Loop
	if g.free < need {
		at := (len(b.code) + program.GateAlign - 1) &^ (program.GateAlign - 1)
		if g.left == 0 || at > program.MaxGateAt {
			return b.ungated()
		}
		b.code = append(b.code, make([]byte, at+program.GateSize-len(b.code))...)
		g.at, g.free, g.left = at, buckets, g.left-1
		if runs >= minSieveRuns {
			b.writeSieve(list, runs)
			sieve = program.HasSieve
		}
	}
	first := byte(1) << (buckets - g.free)
	g.free -= need

	gate := b.lastGate()
	var used byte
	for id, i := list, 0; id != 0; id, i = b.keys[id].next, i+1 {
		run := b.code[b.keys[id].pos:b.keys[id].stop]
		mask := bits.RotateLeft8(first, i)
		if need == buckets {
			mask = bucketOf(run)
		}
		addRun(gate, run, mask)
		used |= mask
	}
	return program.NewLoop(g.at, used) | sieve
}

func (b *builder) lastGate() *program.Gate {
	return program.Code(b.view()).Gate(program.NewLoop(b.gates.at, 0))
}

// ungated returns a Loop that lets every position pass. It takes over the first
// bucket of the last Gate, whose other loops are slowed but stay right.
func (b *builder) ungated() program.Loop {
	g := &b.gates
	if !g.spent {
		addRun(b.lastGate(), nil, 1)
		g.spent, g.free, g.left = true, 0, 0
	}
	return program.NewLoop(g.at, 1)
}

// addRun puts run into the buckets of mask.
func addRun(g *program.Gate, run []byte, mask byte) {
	for k := range g {
		if k < len(run) {
			g[k].Low[run[k]&15] |= mask
			g[k].High[run[k]>>4] |= mask
			continue
		}
		all := uint64(mask) * 0x0101010101010101
		for _, half := range [...][]byte{g[k].Low[:8], g[k].Low[8:], g[k].High[:8], g[k].High[8:]} {
			le.PutUint64(half, le.Uint64(half)|all)
		}
	}
}

// bucketOf deals the runs of a large loop. Runs that start alike go together,
// and short ones go apart, since they let any byte pass after their end.
func bucketOf(run []byte) byte {
	if len(run) < program.GateDepth-1 {
		return 1
	}
	return 2 << ((uint(run[0])*31 + uint(run[1])) % (buckets - 1))
}

// writeSieve writes the Sieve for the n runs that start the keys in list.
func (b *builder) writeSieve(list keyID, n int) {
	log := bits.Len(uint(n*sieveBytesPerRun - 1))
	b.code = append(b.code, byte(log))
	at := len(b.code)
	b.code = append(b.code, make([]byte, 1<<log)...)
	for id := list; id != 0; id = b.keys[id].next {
		k := &b.keys[id]
		i, bit := program.SieveEntry(log, word.Load(b.view(), int(k.pos)), int(k.stop-k.pos))
		b.code[at+int(i)] |= bit
	}
}
