package compile

// The states are built from the top, in the manner of a radix sort that stops early. Keys
// that fit in a list become one, and a fork parts any others. Nothing is compared twice,
// each state is written once, in its final form, and a stack stands in for recursion.

import (
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A task is a state still to be written.
type task struct {
	keys []key
	link int // where in the code its offset belongs
}

// writeStates writes the states and the shared loops for all keys.
func (b *builder) writeStates(h *program.Head) {
	clear(b.extend(word.Size - program.MinAccept)) // a word can be loaded at any label and action
	b.reach = 0
	plain := len(b.keys)
	starred := b.fillHead(h)
	if b.unshared = 0; len(b.keys) <= program.MaxList {
		b.keys = b.keys[:plain+b.shareLoops(b.keys[plain:])]
	}
	if len(b.keys) > 0 {
		h.Start = uint32(b.writeState(b.keys, firstList))
	}
	if len(starred) > 0 {
		h.Loop = uint32(b.writeLoop(starred))
	}
	b.unshared = b.runs.Count() - len(starred) - len(b.looping)
	for len(b.tasks) > 0 {
		t := b.tasks[len(b.tasks)-1]
		b.tasks = b.tasks[:len(b.tasks)-1]
		pc := b.writeState(t.keys, innerList)
		le.PutUint32(b.code[t.link:], uint32(pc))
	}
	clear(b.extend(max(program.LinkSize/2, b.reach-len(b.code)))) // and at any link
}

// fillHead sums up b.special in h. It adds to b.keys those for the Start, and returns those for the Loop.
func (b *builder) fillHead(h *program.Head) (starred []key) {
	code, twice := b.view(), false
	for i := 0; i < len(b.special); i++ {
		k := b.special[i]
		action, isLoop := code.Resolve(int(k.action))
		switch {
		case k.len() > 0:
			h.Exclude(code[k.pos])
		case isLoop:
			// *a is /*a, but */a is also /a, as its star may stand for less than the first '/'.
			if k.len() < 0 {
				if run := b.nextRun(k); code[run.pos] == '/' {
					b.special, twice = append(b.special, key{run.pos + 1, run.action}), true
				}
			}
			starred = append(b.special[:len(starred)], k)
			continue
		case code[action] == program.AcceptAtEnd:
			h.Exclude('/')
		default:
			h.Best, k.pos = max(h.Best, code.Rank(action)), k.action
		}
		b.keys = append(b.keys, k)
	}
	if twice {
		b.runs.Double()
	}
	return b.special[:len(starred)]
}

// writeState writes the state for keys and returns its offset. Any below it are left as tasks.
func (b *builder) writeState(keys []key, most limit) int {
	if pc := len(b.code); b.writeList(keys, most) {
		b.reach = max(b.reach, pc+program.ListReach(len(keys)))
		return pc
	}
	return b.writeFork(keys)
}
