package crawl

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Store keeps what Caches have fetched, across evictions, restarts and processes.
// Packages boltstore and redisstore have one each. Values are opaque, and a Cache
// checks them: a Store that fails, is slow or returns rubbish costs a fetch and a call
// of Config.OnError, and never a verdict. Its methods must be safe for concurrent use.
type Store interface {
	// Get returns the value of key, or nil if there is none or it has expired.
	Get(ctx context.Context, key string) ([]byte, error)
	// Put sets the value of key, to expire after keep.
	Put(ctx context.Context, key string, value []byte, keep time.Duration) error
	// Claim reports whether the caller is now the one to fetch key. Other calls report
	// false until Release, or for as long as lease. A claim is apart from the value.
	Claim(ctx context.Context, key string, lease time.Duration) (bool, error)
	// Release ends the claim on key, if there is one.
	Release(ctx context.Context, key string) error
}

const (
	storeTimeout = 2 * time.Second
	// keepRecords is how long after its last fetch an origin stays stored. RFC 9309
	// section 2.3.1.4 gives this as a long time for a site to be unreachable.
	keepRecords = 30 * 24 * time.Hour
	// maxStuckCalls bounds the goroutines that a Store which ignores its context can hold.
	maxStuckCalls = 1024
)

// callStore returns what call does within storeTimeout, and notes any fault. Close
// does not cut it short, so that a fetch that has ended is written.
func callStore[T any](u *update, name string, call func(context.Context, Store) (T, error)) (_ T, ok bool) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	var value T
	done := make(chan error, 1)
	if u.flights.stuckCalls.Load() >= maxStuckCalls {
		done <- errors.New("earlier calls have not returned")
	} else {
		go func() {
			done <- protect(func() (err error) { value, err = call(ctx, u.config.Store); return err })
		}()
	}
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
		u.flights.stuckCalls.Add(1)
		go func() { <-done; u.flights.stuckCalls.Add(-1) }()
	}
	if err != nil {
		u.note(fmt.Errorf("the Store's %s: %w", name, err))
		return *new(T), false
	}
	return value, true
}

// load returns the origin's record, which is empty if it has none or that is
// damaged. It returns nil if there may be one that must not be replaced.
func (u *update) load() *record {
	value, ok := callStore(u, "Get", func(ctx context.Context, s Store) ([]byte, error) { return s.Get(ctx, u.key) })
	if !ok {
		return nil
	}
	if value != nil {
		r, err := decodeRecord(value, u.key, time.Now())
		if err == nil {
			return r
		}
		if u.note(err); errors.Is(err, errNewerRecord) {
			return nil
		}
	}
	return &record{Key: u.key}
}

func (u *update) save() {
	value := u.stored.encode()
	callStore(u, "Put", func(ctx context.Context, s Store) (any, error) { return nil, s.Put(ctx, u.key, value, keepRecords) })
}

func (u *update) claim(lease time.Duration) (claimed, ok bool) {
	return callStore(u, "Claim", func(ctx context.Context, s Store) (bool, error) { return s.Claim(ctx, u.key, lease) })
}

func (u *update) release() {
	callStore(u, "Release", func(ctx context.Context, s Store) (any, error) { return nil, s.Release(ctx, u.key) })
}
