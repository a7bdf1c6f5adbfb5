package crawl

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/puzpuzpuz/xsync/v4"

	"github.com/robotsvm/robotsvm"
)

// An entry is an origin in memory. It outlives its freshness, to be the last good
// copy. What a cached verdict reads comes first.
type entry struct {
	expires time.Duration // by Cache.clock
	refresh atomic.Int64  // the Duration from which use starts an early refresh
	size    atomic.Uint32 // of rules, as counted; written under memory.mu
	used    atomic.Bool   // since the entry was made, or last passed over
	rules   robotsvm.Rules

	key string
	history
	slot int // in its ring; guarded by memory.mu
}

// entryOverhead is the memory of an entry beyond its rules and strings, as
// BenchmarkMillionOrigins measures it.
const entryOverhead = 432

func (e *entry) weight() uint64 {
	s := e.answer.source
	return uint64(entryOverhead+len(e.key)+len(s.URL)+len(s.ETag)+len(s.LastModified)+len(e.answer.sitemaps)) + uint64(e.size.Load())
}

// memory holds entries within a number of bytes. A hand goes round them, and drops
// those that were not used since it last passed (CLOCK), so a hit takes no lock.
//
// It admits every entry, unlike caches that admit by frequency: a crawler is about
// to ask again for what it has just fetched, and a refusal would cost the site a fetch.
type memory struct {
	entries *xsync.Map[string, *entry]

	mu sync.Mutex
	// An entry too large for the usual ring would empty it and still not fit, so it
	// joins the other, which always keeps its newest.
	usual, oversize ring
	evictions       uint64
}

type ring struct {
	slots        []*entry
	free         []int // the slots that are nil; the last is mostly just behind the hand
	hand         int
	bytes, limit uint64
}

func (r *ring) len() int { return len(r.slots) - len(r.free) }

const oversizeBytes = 8 << 20

func newMemory(limit uint64) *memory {
	return &memory{entries: xsync.NewMap[string, *entry](), usual: ring{limit: limit}, oversize: ring{limit: oversizeBytes}}
}

func (m *memory) get(key string) *entry {
	e, _ := m.entries.Load(key)
	return e
}

// put stores the entry that build makes, given the one that it replaces or nil.
func (m *memory) put(key string, build func(old *entry) *entry) *entry {
	m.mu.Lock()
	defer m.mu.Unlock()
	old := m.get(key)
	if old != nil {
		m.leave(old)
	}
	e := build(old)
	m.join(e)
	m.entries.Store(key, e)
	return e
}

// reweigh keeps the count true if a hard match has made the rules of e grow, which
// happens at most once.
func (m *memory) reweigh(e *entry) {
	if e.rules.Size() != int(e.size.Load()) {
		m.rejoin(e)
	}
}

func (m *memory) rejoin(e *entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.get(e.key) == e {
		m.leave(e)
		m.join(e)
	}
}

func (m *memory) ringOf(e *entry) *ring {
	if e.weight() > m.usual.limit {
		return &m.oversize
	}
	return &m.usual
}

func (m *memory) join(e *entry) {
	e.size.Store(uint32(e.rules.Size()))
	r := m.ringOf(e)
	r.bytes += e.weight()
	for chances := r.len(); r.bytes > r.limit && r.len() > 0; r.hand = (r.hand + 1) % len(r.slots) {
		switch next := r.slots[r.hand]; {
		case next == nil:
		case chances > 0 && next.used.Swap(false):
			chances-- // or hits could keep the hand going
		default:
			m.leave(next)
			m.entries.Delete(next.key)
			m.evictions++
		}
	}
	if last := len(r.free) - 1; last >= 0 {
		e.slot, r.free = r.free[last], r.free[:last]
		r.slots[e.slot] = e
	} else {
		e.slot, r.slots = len(r.slots), append(r.slots, e)
	}
}

func (m *memory) leave(e *entry) {
	r := m.ringOf(e)
	r.slots[e.slot], r.free, r.bytes = nil, append(r.free, e.slot), r.bytes-e.weight()
}

func (m *memory) stats() Stats {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Stats{Evictions: m.evictions, Origins: m.usual.len() + m.oversize.len(), Bytes: m.usual.bytes + m.oversize.bytes}
}
