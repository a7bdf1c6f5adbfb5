package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// flights are the updates that run for callers, one at most for each key.
//
// A flight reads the Store in one slot and fetches in another, so that slow sites
// do not hold up stored ones. It waits for a slot only while a caller waits for it.
// Their number is therefore bounded by the slots and the callers.
type flights struct {
	mu    sync.Mutex
	byKey map[string]*flight
	early int // of them

	reading, fetching slots
	working           sync.WaitGroup // updates that may still use the Store
	fetches           atomic.Uint64
	stuckCalls        atomic.Int64 // of the Store, that have timed out and not returned
}

func (fs *flights) init(maxFetches int) {
	fs.byKey, fs.reading, fs.fetching = map[string]*flight{}, make(slots, maxFetches), make(slots, maxFetches)
}

// A flight lands when it has its result, then runs the hooks, and then is done.
// Callers that find it landed do not wait, so a hook may ask for its own origin.
type flight struct {
	*update
	via   *http.Transport // see Cache.lookup
	early bool            // it refreshes an entry that is still fresh, and needs no waiter

	wanted  context.Context // ends when the last waiter leaves, or at Close
	abandon context.CancelFunc
	done    chan struct{}
	fetched *Outcome

	// Guarded by flights.mu until done.
	waiters int
	entry   *entry
	err     error
}

// errAbandoned tells a caller that joined too late to start another flight.
var errAbandoned = errors.New("nobody waited for the fetch")

// await returns a fresh entry for key, from a flight that it starts or joins.
func (c *Cache) await(ctx context.Context, key string, via *http.Transport) (*entry, error) {
	for {
		if err := c.interruption(ctx); err != nil {
			return nil, err
		}
		e, err := c.joinFlight(ctx, key, via)
		if tooSoon, ok := err.(*TurnError); ok {
			if err := c.sleepUntil(ctx, key, tooSoon.RetryAt); err != nil {
				return nil, err
			}
		} else if err != errAbandoned {
			return e, err
		}
	}
}

// interruption returns why a caller cannot wait, or nil.
func (c *Cache) interruption(ctx context.Context) error {
	if c.life.Err() != nil {
		return ErrClosed
	}
	return ctx.Err()
}

func (c *Cache) joinFlight(ctx context.Context, key string, via *http.Transport) (*entry, error) {
	fs := &c.flights
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byKey[key]
	switch {
	case c.life.Err() != nil:
		return nil, ErrClosed
	case f == nil:
		f = c.startFlight(key, via, false)
	case f.entry != nil:
		return f.entry, nil
	}
	f.waiters++
	fs.mu.Unlock()
	var err error
	select {
	case <-f.done:
	case <-ctx.Done():
		err = ctx.Err()
	case <-c.life.Done():
		err = ErrClosed
	}
	fs.mu.Lock()
	if f.waiters--; f.waiters == 0 && !f.early {
		f.abandon()
	}
	if err != nil {
		return nil, err
	}
	return f.entry, f.err
}

// refreshEarly starts a flight for e that nobody waits for. It tries once a second,
// and leaves half of the slots to callers that do wait.
func (c *Cache) refreshEarly(e *entry, via *http.Transport) {
	due, now := e.refresh.Load(), c.clock.now()
	if due > int64(now) || !e.refresh.CompareAndSwap(due, int64(min(now+time.Second, e.expires))) {
		return
	}
	fs := &c.flights
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if c.life.Err() == nil && fs.byKey[e.key] == nil && fs.early < max(c.config.MaxFetches/2, 1) {
		fs.early++
		c.startFlight(e.key, via, true)
	}
}

// startFlight needs flights.mu.
func (c *Cache) startFlight(key string, via *http.Transport, early bool) *flight {
	f := &flight{update: c.newUpdate(key), via: via, early: early, done: make(chan struct{})}
	f.wanted, f.abandon = context.WithCancel(c.life)
	c.flights.byKey[key] = f
	c.flights.working.Add(1)
	go f.fly()
	return f
}

func (f *flight) fly() {
	defer f.finish()
	f.land()
	if hook := f.config.OnFetch; hook != nil && f.fetched != nil {
		if err := protect(func() error { hook(originOf(f.key), *f.fetched); return nil }); err != nil {
			f.note(fmt.Errorf("OnFetch: %w", err))
		}
	}
	f.report()
}

func (f *flight) land() {
	var e *entry
	err := errors.New("the fetch ended its goroutine") // stays if a Transport calls runtime.Goexit
	defer func() {
		fs := &f.flights
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if f.entry, f.err = e, err; err != nil {
			delete(fs.byKey, f.key) // the next caller tries anew
			if _, ours := errors.AsType[ownFault](err); ours && f.waiters == 0 {
				f.note(err)
			}
		}
		fs.working.Done()
	}()
	err = protect(func() error {
		if err := f.refresh(); err != nil {
			return err
		}
		e = f.install()
		return nil
	})
}

func (f *flight) finish() {
	fs := &f.flights
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if fs.byKey[f.key] == f {
		delete(fs.byKey, f.key)
	}
	if f.early {
		fs.early--
	}
	f.abandon()
	close(f.done)
}

// protect runs a user's code on a goroutine that no caller owns, and returns a panic as an error.
func protect(f func() error) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = ownFault{fmt.Errorf("panic: %v\n%s", v, debug.Stack())}
		}
	}()
	return f()
}

// slots bound how many flights do something at once.
type slots chan struct{}

// take waits for a slot while wanted lasts. A free one is taken even after that, so
// that callers with the shortest deadlines still warm the cache.
func (s slots) take(wanted context.Context) bool {
	select {
	case s <- struct{}{}:
		return true
	default:
	}
	select {
	case s <- struct{}{}:
		return true
	case <-wanted.Done():
		return false
	}
}

func (s slots) give() { <-s }
