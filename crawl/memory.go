package crawl

import (
	"container/list"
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
	used    atomic.Bool   // since the entry was made, or last spared
	rules   robotsvm.Rules

	key string
	history
	place *list.Element // guarded by memory.mu; nil once it has left
}

// entryOverhead is the memory of an entry beyond its rules and strings, as
// BenchmarkMillionOrigins measures it.
const entryOverhead = 376

func (e *entry) weight() uint64 {
	s := e.answer.source
	return uint64(entryOverhead+len(e.key)+len(s.URL)+len(s.ETag)+len(s.LastModified)+len(e.answer.sitemaps)) + uint64(e.size.Load())
}

// memory holds entries within a number of bytes. It drops the oldest, but spares
// once any that has been used (second chance), so a hit takes no lock.
//
// It admits every entry, unlike caches that admit by frequency: a crawler is about
// to ask again for what it has just fetched, and a refusal would cost the site a fetch.
type memory struct {
	entries *xsync.Map[string, *entry]

	mu sync.Mutex
	// An entry too large for the usual queue would empty it and still not fit, so it
	// joins the other, which always keeps its newest.
	usual, oversize queue
	evictions       uint64
}

type queue struct {
	list.List    // of *entry, the oldest first
	bytes, limit uint64
}

const oversizeBytes = 8 << 20

func newMemory(limit uint64) *memory {
	return &memory{entries: xsync.NewMap[string, *entry](), usual: queue{limit: limit}, oversize: queue{limit: oversizeBytes}}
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
	if e.place != nil {
		m.leave(e)
		m.join(e)
	}
}

func (m *memory) queueOf(e *entry) *queue {
	if e.weight() > m.usual.limit {
		return &m.oversize
	}
	return &m.usual
}

func (m *memory) join(e *entry) {
	e.size.Store(uint32(e.rules.Size()))
	q := m.queueOf(e)
	q.bytes += e.weight()
	for chances := q.Len(); q.bytes > q.limit && q.Len() > 0; chances-- { // hits cannot keep this going
		if oldest := q.Front().Value.(*entry); chances > 0 && oldest.used.Swap(false) {
			q.MoveToBack(oldest.place)
		} else {
			m.leave(oldest)
			m.entries.Delete(oldest.key)
			m.evictions++
		}
	}
	e.place = q.PushBack(e)
}

func (m *memory) leave(e *entry) {
	q := m.queueOf(e)
	q.Remove(e.place)
	q.bytes, e.place = q.bytes-e.weight(), nil
}

func (m *memory) stats() Stats {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Stats{Evictions: m.evictions, Origins: m.usual.Len() + m.oversize.Len(), Bytes: m.usual.bytes + m.oversize.bytes}
}
