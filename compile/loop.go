package compile

import (
	"math/bits"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

const (
	minShared = 4 // runs for a shared loop, but for the Head's
	buckets   = 8

	minSieveRuns     = 48
	sieveBytesPerRun = 8 // at least; and less than twice that
)

// shareLoops makes one key of many that come to a loop after the same short label: a copy of the
// label, with a shared loop after it. It moves the keys that are left to the front, and
// returns their number. It takes quadratic time, and is for the first list, to spare it a fork.
func (b *builder) shareLoops(keys []key) (left int) {
	code := b.view()
	comesToLoop := func(k key) bool {
		_, isLoop := code.Resolve(int(k.action))
		return isLoop
	}
	for i := 0; len(keys)-i >= minShared; i++ {
		model, rest := keys[i], len(keys)
		if model.len() >= program.MaxListed || !comesToLoop(model) {
			continue
		}
		for j := rest - 1; j > i; j-- {
			if k := keys[j]; code[k.pos:k.action] == code[model.pos:model.action] && comesToLoop(k) {
				rest--
				keys[j], keys[rest] = keys[rest], k
			}
		}
		if 1+len(keys)-rest >= minShared {
			b.code = append(b.code, code[model.pos:model.action]...)
			at := len(b.looping)
			b.looping = append(append(b.looping, model), keys[rest:]...)
			loop := b.writeLoop(b.looping[at:])
			keys[i], keys = key{int32(loop - model.len()), int32(loop)}, keys[:rest]
		}
	}
	return len(keys)
}

// writeLoop writes the shared loop that keys come to, and returns its offset. Its body is left as a task.
func (b *builder) writeLoop(keys []key) (pc int) {
	pc = len(b.code)
	b.extend(program.LoopSize)
	loop := b.view().Loop(pc)
	loop.Action, loop.SieveLog = program.SharedStar, 0
	var open uint32 // for each depth, the buckets that have a shorter run
	for i, k := range keys {
		if keys[i] = b.nextRun(k); keys[i].len() < program.GateDepth {
			open |= uint32(b.bucket(keys, i)) * 0x01010101 << (8 * keys[i].len())
		}
	}
	gate := (*[program.GateSize]byte)(b.code[len(b.code)-program.GateSize:])
	for i := 0; i < len(gate); i += word.Size {
		le.PutUint64(gate[i:], uint64(^open)*(1<<32+1))
	}
	for i, k := range keys {
		// What follows a short run changes nothing, since its bucket is open there.
		bucket, w := b.bucket(keys, i), word.Load32(string(b.view()), int(k.pos))
		for depth := range program.GateDepth {
			loop.Gate.Low[w&15][depth] &^= bucket
			loop.Gate.High[w>>4&15][depth] &^= bucket
			w >>= 8
		}
	}
	if len(keys) >= minSieveRuns {
		loop.SieveLog = byte(bits.Len(uint(len(keys)*sieveBytesPerRun - 1)))
		b.writeSieve(keys, int(loop.SieveLog))
	}
	b.tasks = append(b.tasks, task{keys, pc + program.BodyAt})
	return pc
}

// bucket returns that of run i of a loop. In a large one, runs that start alike go
// together, and short ones go apart, since they let any byte pass after their end.
func (b *builder) bucket(runs []key, i int) byte {
	switch k := runs[i]; {
	case len(runs) <= buckets:
		return 1 << i
	case k.len() < program.GateDepth-1:
		return 1
	default:
		return 2 << ((uint(b.code[k.pos])*31 + uint(b.code[k.pos+1])) % (buckets - 1))
	}
}

// writeSieve writes a Sieve of 1<<log entries for the runs that are keys.
func (b *builder) writeSieve(keys []key, log int) {
	set := b.extend(1 << log)
	clear(set)
	for _, k := range keys {
		i, bit := program.SieveEntry(log, word.Load(string(b.view()), int(k.pos)), k.len())
		set[i] |= bit
	}
}
