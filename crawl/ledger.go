package crawl

import (
	"hash/maphash"
	"maps"
	"sync"
	"time"
)

// A ledger says when each origin may next be sent a page, or asked for robots.txt.
// It is apart from memory, so that politeness does not depend on eviction, and
// forgets a mark only once that is over.
//
// It stays bounded by making origins without a mark wait while it is full. Long
// back-offs may fill only half of it, or dead sites could stop a crawl for a day.
type ledger struct {
	*clock // marks count from its start
	seed   maphash.Seed
	limit  int // of marks

	mu        sync.Mutex
	marks     map[markID]mark
	lines     map[markID]*line // see pace.go
	kept      int              // marks that the last sweep left
	nextSweep time.Duration
}

// A markID is a seeded hash of a key, plus a kind. Two origins that collided
// would only wait for each other.
type markID uint64

type kind markID

const (
	fetching kind = iota // of robots.txt
	sending              // of a page, by a transport
	waiting              // a return from Wait
)

type mark struct {
	due      time.Duration
	failures int           // of fetches, in a row
	failed   time.Duration // the last of them
}

// isOver reports whether m has no more to say. A count of failures is kept for as
// long again as its back-off, in case the next fetch fails too.
func (m mark) isOver(now time.Duration) bool {
	if m.failures > 0 {
		now -= backOffDelay(m.failures)
	}
	return m.due <= now
}

const (
	maxMarks   = 1 << 20
	sweepPause = time.Second
)

func newLedger(c *clock) *ledger {
	return &ledger{clock: c, seed: maphash.MakeSeed(), limit: maxMarks, marks: map[markID]mark{}, lines: map[markID]*line{}}
}

func (l *ledger) id(key string, k kind) markID {
	return markID(maphash.String(l.seed, key)) + markID(k)
}

// sweep forgets the marks that are over, once they have doubled in number, which
// spreads the cost. It needs mu.
func (l *ledger) sweep(now time.Duration) {
	if now >= l.nextSweep && len(l.marks) >= min(2*l.kept+1024, l.limit/2) {
		maps.DeleteFunc(l.marks, func(_ markID, m mark) bool { return m.isOver(now) })
		l.kept, l.nextSweep = len(l.marks), now+sweepPause
	}
}

// due returns when id may next be marked. It needs mu.
func (l *ledger) due(id markID, now time.Duration) time.Duration {
	l.sweep(now)
	m, ok := l.marks[id]
	if !ok && len(l.marks) >= l.limit {
		return l.nextSweep
	}
	return m.due
}

func (l *ledger) nextFetch(key string) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.timeOf(l.due(l.id(key, fetching), l.now()))
}

func (l *ledger) backOff(key string) backOff {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m := l.marks[l.id(key, fetching)]; m.failures > 0 {
		return backOff{m.failures, l.timeOf(m.failed), l.timeOf(m.due)}
	}
	return backOff{}
}

// noteFetch keeps the next fetch for key off for gap, and to the end of b.
func (l *ledger) noteFetch(key string, gap time.Duration, b backOff) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mark(l.id(key, fetching), l.now()+gap, b)
}

// notePreload replaces the back-off for key. A full ledger leaves a new one to memory.
func (l *ledger) notePreload(key string, b backOff) {
	l.mu.Lock()
	defer l.mu.Unlock()
	id, now := l.id(key, fetching), l.now()
	if l.sweep(now); l.marks[id].failures > 0 || b.Failures > 0 && len(l.marks) < l.limit {
		l.mark(id, now, b)
	}
}

func (l *ledger) mark(id markID, due time.Duration, b backOff) {
	m := mark{due: due}
	if b.Failures > 0 {
		m.failures, m.failed = b.Failures, l.now()+time.Until(b.Failed)
		wait := b.Retry.Sub(b.Failed)
		if len(l.marks) >= l.limit/2 {
			m.failures, wait = 1, min(wait, firstBackOff)
		}
		m.due = max(due, m.failed+wait)
	}
	l.marks[id] = m
}
