package compile

import (
	"math"
	"slices"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// writeFork gives the common prefix of keys to a fork as its label, and sorts them by their
// next byte. Its branches are left as tasks.
func (b *builder) writeFork(keys []key) (pc int) {
	label, n := int(keys[0].pos), b.commonPrefix(keys)
	acting, low, high := b.countKeys(keys, int32(n))
	going := b.sorted[:len(keys)-acting]

	state := program.NewFork(label, n, byte(low), byte(high))
	if acting > 0 {
		state |= program.HasActions
		b.writeActions(keys[:acting])
	}
	pc = len(b.code)
	le.PutUint64(b.extend(program.StateSize), uint64(state))

	table, branches, next := len(b.code), byte(0), acting
	clear(b.extend(high - low + 1))
	for i, count := range b.counts[low : high+1] {
		if count > 0 {
			branches++ // 255 at most: a star is never one
			b.code[table+i] = branches
			b.tasks = append(b.tasks, task{keys[next : next+count], len(b.code)})
			b.extend(program.LinkSize)
			b.counts[low+i], next = next, next+count
		}
	}
	b.dealKeys(keys, going)
	clear(b.counts[low : high+1])
	return pc
}

// countKeys moves keys on by n bytes. Those that come to their action go to the front of
// keys, and it returns their number. The rest go to b.sorted, and are counted by their
// next byte, which is from low to high.
func (b *builder) countKeys(keys []key, n int32) (acting, low, high int) {
	b.sorted = slices.Grow(b.sorted[:0], len(keys))
	code, going := b.view(), b.sorted[:len(keys)]
	low = math.MaxUint8
	for i, k := range keys {
		if k.pos += n; k.pos == k.action {
			keys[acting] = k
			acting++
			continue
		}
		c := code[k.pos]
		if b.counts[c]++; int(c) < low || int(c) > high {
			low, high = min(low, int(c)), max(high, int(c))
		}
		going[i-acting] = k
	}
	return acting, min(low, high), high
}

// dealKeys puts each of going past its next byte, at the place in keys that b.counts has for that.
func (b *builder) dealKeys(keys, going []key) {
	code := b.view()
	for _, k := range going {
		place := &b.counts[code[k.pos]]
		keys[*place] = key{k.pos + 1, k.action}
		*place++
	}
}

// commonPrefix returns the number of literal bytes, up to a label's most, with which
// all keys go on. It reads them a word at a time, side by side, and so never more
// than a word past the answer.
func (b *builder) commonPrefix(keys []key) int {
	code, limit := string(b.view()), min(keys[0].len(), program.MaxLabel)
	for n := 0; n < limit; n += word.Size {
		want := word.Load(code, int(keys[0].pos)+n)
		var diff uint64
		for _, k := range keys[1:] {
			diff |= want ^ word.Load(code, int(k.pos)+n)
			if limit = min(limit, k.len()); byte(diff) != 0 {
				break
			}
		}
		if diff != 0 {
			return min(limit, n+word.First(diff))
		}
	}
	return limit
}

// writeActions writes the actions of a fork, for keys that have come to theirs. Of
// those that accept alike, the best shadows the others. Loops are shared if they are many.
func (b *builder) writeActions(keys []key) {
	code, looping := b.view(), keys[:0]
	actions, shadows := b.actions[:0], b.others[:0]
	var best [2]struct { // that accept anywhere, and at the end
		action int
		rank   pattern.Rank
	}
	for _, k := range keys {
		action, isLoop := code.Resolve(int(k.action))
		if code[action] == program.SharedStar {
			actions = append(actions, action)
			continue
		}
		if isLoop {
			looping = append(looping, k)
			continue
		}
		atEnd := 0
		if code[action] == program.AcceptAtEnd {
			atEnd = 1
		}
		if rank, rival := code.Rank(action+atEnd), &best[atEnd]; rank > rival.rank {
			rival.rank, rival.action, action = rank, action, rival.action
		}
		if action != 0 {
			shadows = append(shadows, action)
		}
	}
	for _, winner := range best {
		if winner.action != 0 {
			actions = append(actions, winner.action)
		}
	}
	if len(looping) >= minShared && len(b.code) < b.budget {
		actions, looping = append(actions, b.writeLoop(looping)), nil
	}
	for _, k := range looping {
		actions = append(actions, int(k.action))
	}
	for _, list := range [][]int{shadows, actions} {
		b.code = le.AppendUint32(b.code, 0)
		for _, action := range list {
			b.code = le.AppendUint32(b.code, uint32(action))
		}
	}
	b.actions, b.others = actions, shadows
}
