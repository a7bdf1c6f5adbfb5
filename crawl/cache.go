// Package crawl puts robotsvm into a crawler: it turns HTTP outcomes into rules
// (RFC 9309 sections 2.3 and 2.4), fetches and caches robots.txt files, paces
// requests, and guards an http.Client. It is the only part of robotsvm that uses
// the network.
//
// It judges URLs that will be fetched. Such a URL is allowed only if it is allowed
// as it is written, as net/http sends it, and each of those with its dot segments
// resolved.
package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/puzpuzpuz/xsync/v4"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/sent"
	"github.com/robotsvm/robotsvm/internal/word"
)

var (
	// ErrInvalidURL is wrapped by the error for a URL that has no origin.
	ErrInvalidURL = origin.ErrInvalidURL
	// ErrClosed is the error for a question that needs a fetch or a turn after Close.
	ErrClosed = errors.New("the robots.txt cache is closed")

	errNoOrigin = fmt.Errorf("robots.txt: %w", ErrInvalidURL)
)

// A Cache fetches each origin's robots.txt when it is first needed, and again when
// it expires. It is safe for concurrent use, and need not be closed.
type Cache struct {
	clock  *clock
	memory *memory
	hits   *xsync.Counter // it does not make cores contend
	config Config

	ledger  *ledger
	network network
	flights flights

	life context.Context // ends at Close
	end  context.CancelFunc
}

// New returns an empty Cache.
func New(config Config) (*Cache, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	clock := newClock()
	c := &Cache{
		clock: clock, memory: newMemory(config.MaxBytes), hits: xsync.NewCounter(), config: config,
		ledger: newLedger(clock), network: realNetwork,
	}
	c.flights.init(config.MaxFetches)
	c.life, c.end = context.WithCancel(context.Background())
	return c, nil
}

// Allowed reports whether the crawler may fetch url. It waits for the origin's
// robots.txt unless that is cached; then it allocates nothing.
//
// A robots.txt that cannot be fetched is no error, but has rules of its own: see
// [Policy.Interpret]. The errors say nothing about the site, and with each the URL
// is not allowed. They are [ErrInvalidURL], [ErrClosed], a [*TurnError], that of
// ctx, and faults on our side, such as no free descriptor or a proxy that is down.
func (c *Cache) Allowed(ctx context.Context, url string) (bool, error) {
	prefix, tail := origin.Prefix(url)
	e, err := c.lookup(ctx, prefix, nil)
	if err != nil {
		return false, err
	}
	allowed := allows(&e.rules, tail)
	c.memory.reweigh(e)
	return allowed, nil
}

// Decide is Allowed with the grounds for the verdict.
func (c *Cache) Decide(ctx context.Context, url string) (d robotsvm.Decision, _ error) {
	prefix, tail := origin.Prefix(url)
	e, err := c.lookup(ctx, prefix, nil)
	if err == errNoOrigin {
		return robotsvm.Decision{Reason: robotsvm.ReasonInvalidTarget}, err
	} else if err != nil {
		return robotsvm.Decision{Reason: robotsvm.ReasonUnreachable}, err
	}
	if sent.IsPlain(tail) { // through decide, copying the Decision takes a sixth of the time
		d = e.rules.Decide(tail)
	} else {
		d = decideForms(&e.rules, tail)
	}
	c.memory.reweigh(e)
	return d, nil
}

// Get returns the rules for the origin of url, as Allowed finds them.
func (c *Cache) Get(ctx context.Context, url string) (Result, error) {
	prefix, _ := origin.Prefix(url)
	e, err := c.lookup(ctx, prefix, nil)
	if err != nil {
		return Result{}, err
	}
	return c.resultOf(e), nil
}

// Peek is Get from memory alone. It never blocks, fetches or reads the Store.
// known is false if the origin has no fresh result there, or url has no origin.
func (c *Cache) Peek(url string) (_ Result, known bool) {
	prefix, _ := origin.Prefix(url)
	e := c.memory.get(prefix)
	if e == nil {
		e, _ = c.respell(prefix)
	}
	if !c.isFresh(e) {
		return Result{}, false
	}
	c.countHit(e)
	return c.resultOf(e), true
}

func (c *Cache) resultOf(e *entry) Result {
	c.memory.reweigh(e) // after the matches of earlier callers
	if e.Failures == 0 {
		return e.answer
	}
	return e.result(c.config.TTL)
}

// Close ends every fetch and every wait for a turn. It returns nil once the Cache has
// stopped using the Store, which it leaves open. Fresh results stay readable.
func (c *Cache) Close() error {
	c.flights.mu.Lock() // no flight starts after this
	c.end()
	c.flights.mu.Unlock()
	c.flights.working.Wait()
	return nil
}

// Stats are the counters of a Cache.
type Stats struct {
	Hits      uint64 // questions answered by a fresh entry
	Fetches   uint64 // of a robots.txt, each with its redirects
	Evictions uint64 // origins dropped to stay within MaxBytes
	Origins   int    // now cached
	Bytes     uint64 // that they keep
}

// Stats returns the counters.
func (c *Cache) Stats() Stats {
	s := c.memory.stats()
	s.Hits, s.Fetches = uint64(c.hits.Value()), c.flights.fetches.Load()
	return s
}

// lookup returns a fresh entry for prefix, which is a URL up to its path. A fetch
// that it starts uses the proxy of via, or of the environment if that is nil.
func (c *Cache) lookup(ctx context.Context, prefix string, via *http.Transport) (*entry, error) {
	// The usual case: prefix is a key, and its entry is young and in use.
	e := c.memory.get(prefix)
	if e != nil && c.clock.surelyBefore(time.Duration(e.refresh.Load())) && e.used.Load() {
		c.hits.Inc()
		return e, nil
	}
	if e != nil {
		return c.use(ctx, e.key, e, via)
	}
	e, key := c.respell(prefix)
	if key == "" {
		return nil, errNoOrigin
	}
	return c.use(ctx, key, e, via)
}

// use returns e, the entry for key, or a new one if that is nil or has expired.
func (c *Cache) use(ctx context.Context, key string, e *entry, via *http.Transport) (*entry, error) {
	if !c.isFresh(e) {
		return c.await(ctx, key, via)
	}
	if e.used.Load() && !c.clock.before(time.Duration(e.refresh.Load())) {
		c.refreshEarly(e, via)
	}
	c.countHit(e)
	return e, nil
}

func (c *Cache) isFresh(e *entry) bool { return e != nil && c.clock.before(e.expires) }

var keyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// respell returns the key of prefix, or "" if it has no origin, and its entry, or nil.
func (c *Cache) respell(prefix string) (_ *entry, key string) {
	buf := keyBuffers.Get().(*[]byte)
	defer keyBuffers.Put(buf)
	var ok bool
	if *buf, ok = origin.AppendKey((*buf)[:0], prefix); !ok {
		return nil, ""
	}
	if e := c.memory.get(word.String(*buf)); e != nil {
		return e, e.key
	}
	return nil, string(*buf)
}

func (c *Cache) countHit(e *entry) {
	if !e.used.Load() { // a store each time would make cores contend
		e.used.Store(true)
	}
	c.hits.Inc()
}
