package compile

// The tree is built from the top, in the manner of a radix sort: the keys of a state
// give up their common prefix as its label, and are dealt by their next byte
// into the lists of its children. Nothing is compared twice or sorted, each state
// is written once, in its final form, and a stack stands in for recursion.

import (
	"slices"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A task is a state still to be written.
type task struct {
	keys keyID
	link int32 // where in the code its offset belongs
}

// buildTree writes the states for all keys and returns the first.
func (b *builder) buildTree() int {
	start := b.writeState(keyID(len(b.keys) - 1))
	for len(b.tasks) > 0 {
		t := b.tasks[len(b.tasks)-1]
		b.tasks = b.tasks[:len(b.tasks)-1]
		if cap(b.code)-len(b.code) < len(b.code)/16 {
			b.code = slices.Grow(b.code, len(b.code)) // append would grow by a quarter, and copy far more
		}
		pc := b.writeState(t.keys)
		le.PutUint32(b.code[t.link:], uint32(pc))
	}
	return start
}

// writeState writes the state for the keys in list and returns its offset. Its
// children are written too, or left as tasks.
func (b *builder) writeState(list keyID) (pc int) {
	keys := b.keys
	n := b.commonPrefix(list)
	label := keys[list].pos

	var (
		on                  [256]byte
		fanout              int
		looping, open, shut keyID // keys that meet a star, end, and end in '$'
	)
	code := b.code
	for id := list; id != 0; {
		k := &keys[id]
		next := k.next
		k.pos += n
		switch {
		case k.pos < k.stop:
			c := code[k.pos]
			k.pos++
			k.next, b.byByte[c] = b.byByte[c], id
			on[byte(fanout)] = c                  // 255 values at most: a star is never one
			fanout += int(uint32(k.next-1) >> 31) // one if the list was empty, without a branch
		case k.pos < k.end:
			for code[k.pos] == octet.Star {
				k.pos++
			}
			k.stop = k.pos + int32(pattern.NextStar(b.view()[k.pos:k.end]))
			k.next, looping = looping, id
		case k.anchored:
			k.next, shut = shut, id
		default:
			k.next, open = open, id
		}
		id = next
	}

	state := program.NewState(label, n, fanout)
	var loop program.Loop
	if looping != 0 {
		loop = b.newLoop(looping)
	}
	if open != 0 {
		state |= program.Accept
		b.writeAccept(open)
	}
	if shut != 0 {
		state |= program.AcceptAtEnd
		b.writeAccept(shut)
	}
	if looping != 0 {
		state |= program.HasLoop
		b.code = le.AppendUint64(b.code, uint64(loop))
	}
	pc = len(b.code)
	b.code = le.AppendUint64(b.code, uint64(state))[:pc+program.StateSize]
	if fanout > 0 {
		b.writeBranches(on[:fanout])
	}
	if looping != 0 {
		b.tasks = append(b.tasks, task{looping, int32(pc - program.ActionSize)})
	}
	return pc
}

// isLeaf reports whether the list that k starts needs only one state. Most do.
func (k *key) isLeaf() bool { return k.next == 0 && k.stop == k.end && k.end-k.pos <= program.MaxLabel }

// commonPrefix returns the number of literal bytes, up to a label's most, with which
// all keys in list go on. It reads the keys a word at a time, side by side, and
// so never more than a word past the answer.
func (b *builder) commonPrefix(list keyID) int32 {
	code, keys := b.view(), b.keys
	first := &keys[list]
	limit := min(first.stop-first.pos, program.MaxLabel)
	for n := int32(0); n < limit && first.next != 0; n += word.Size {
		want := word.Load(code, int(first.pos+n))
		var diff uint64
		for id := first.next; id != 0 && byte(diff) == 0; id = keys[id].next {
			k := &keys[id]
			diff |= want ^ word.Load(code, int(k.pos+n))
			limit = min(limit, k.stop-k.pos)
		}
		if diff != 0 {
			return min(limit, n+int32(word.First(diff)))
		}
	}
	return limit
}

// writeAccept writes the best rank of the keys in list, which shadows the others.
func (b *builder) writeAccept(list keyID) {
	var best pattern.Rank
	for id := list; id != 0; id = b.keys[id].next {
		best = max(best, b.keys[id].rank)
	}
	for id := list; id != 0; id = b.keys[id].next {
		if rank := b.keys[id].rank; rank != best {
			b.shadows = append(b.shadows, program.Shadow{Rule: rank, By: best})
		}
	}
	b.code = le.AppendUint64(b.code, uint64(best))
}

// writeBranches writes the branches on the given bytes, and empties their lists in
// byByte. Leaves are written at once, next to their parent; the rest become tasks.
func (b *builder) writeBranches(on []byte) {
	if len(on) <= program.MaxNarrow {
		b.code = le.AppendUint64(b.code, le.Uint64(on[:word.Size]))[:len(b.code)+len(on)]
	} else {
		b.writeTable(on)
	}
	link := len(b.code)
	const leafSize = program.ActionSize + program.StateSize
	code := slices.Grow(b.code, len(on)*(program.TargetSize+leafSize)+word.Size)[:link+len(on)*program.TargetSize]
	for _, c := range on {
		if k := &b.keys[b.byByte[c]]; k.isLeaf() {
			action := program.Accept
			if k.anchored {
				action = program.AcceptAtEnd
			}
			leaf := code[len(code):][:2*word.Size]
			le.PutUint64(leaf, uint64(k.rank))
			le.PutUint64(leaf[program.ActionSize:], uint64(program.NewState(k.pos, k.end-k.pos, 0)|action))
			le.PutUint32(code[link:], uint32(len(code)+program.ActionSize))
			code = code[:len(code)+leafSize]
		} else {
			b.tasks = append(b.tasks, task{b.byByte[c], int32(link)})
		}
		b.byByte[c] = 0
		link += program.TargetSize
	}
	b.code = code
}

func (b *builder) writeTable(on []byte) {
	low, high := slices.Min(on), slices.Max(on)
	b.code = append(b.code, low, high-low)
	at := len(b.code)
	b.code = append(b.code, make([]byte, int(high-low)+1)...)
	for i, c := range on {
		b.code[at+int(c-low)] = byte(i + 1)
	}
}
