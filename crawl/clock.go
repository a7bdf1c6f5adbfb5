package crawl

import (
	"math"
	"sync/atomic"
	"time"
)

// A clock tells the time since its start. Reading the system's clock costs half
// as much as a match, so it also keeps a bound on the time, which a timer takes
// back before it becomes wrong. An idle clock has no timer.
type clock struct {
	start time.Time
	bound atomic.Int64 // a Duration that is still to come, or unbounded
}

const (
	unbounded = math.MaxInt64
	boundLife = time.Second
)

func newClock() *clock {
	c := &clock{start: time.Now()}
	c.bound.Store(unbounded)
	return c
}

func (c *clock) now() time.Duration { return time.Since(c.start) }

// timeOf returns d as a time, by the wall clock as it is set now.
func (c *clock) timeOf(d time.Duration) time.Time {
	now := time.Now()
	return now.Add(d - now.Sub(c.start))
}

// before reports whether t is still to come.
func (c *clock) before(t time.Duration) bool {
	return c.surelyBefore(t) || c.readBefore(t)
}

// surelyBefore is before by the bound alone, so it may wrongly report false.
func (c *clock) surelyBefore(t time.Duration) bool { return c.bound.Load() < int64(t) }

func (c *clock) readBefore(t time.Duration) bool {
	now := c.now()
	// The timer may run late by nine times its length and the bound still hold.
	if c.bound.Load() == unbounded && c.bound.CompareAndSwap(unbounded, int64(now+10*boundLife)) {
		time.AfterFunc(boundLife, func() { c.bound.Store(unbounded) })
	}
	return now < t
}
