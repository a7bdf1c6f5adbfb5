package crawl

import (
	"context"
	"fmt"
	"time"

	"github.com/robotsvm/robotsvm"
)

// A TurnError says that an origin's turn cannot come before the caller's deadline.
// Nothing was sent, and no turn was used. It is a time-out, both as a net.Error and
// as context.DeadlineExceeded.
type TurnError struct {
	Origin  string
	RetryAt time.Time // when the turn would have come
}

func (e *TurnError) Error() string {
	return fmt.Sprintf("the next turn of %s comes after the deadline, at %s", e.Origin, e.RetryAt.Format("2006-01-02T15:04:05.000Z07:00"))
}

// Timeout returns true.
func (e *TurnError) Timeout() bool { return true }

// Temporary returns true.
func (e *TurnError) Temporary() bool { return true }

// Unwrap returns context.DeadlineExceeded.
func (e *TurnError) Unwrap() error { return context.DeadlineExceeded }

// delayOf returns the time between two pages under rules, which is 0 without pacing.
func (c *Config) delayOf(rules *robotsvm.Rules) time.Duration {
	delay, _ := rules.CrawlDelay()
	return min(delay, c.MaxCrawlDelay)
}

// A line is the callers that wait for an origin's turn. Only its head sleeps, and
// each turn counts from when the last was taken, so neither a late timer nor a caller
// that leaves can shorten or waste one.
//
// Wait and the transports have a line each, and Wait also keeps its distance from
// the last page. A request that follows Wait therefore finds its own turn open.
type line struct {
	head   chan struct{} // holds one token, and serves senders in order
	length int           // guarded by ledger.mu
}

// takeTurn waits for a turn at the origin of key, and keeps the next off for delay.
// After a wait it calls confirm, since the rules may have changed, for a new delay.
func (c *Cache) takeTurn(ctx context.Context, key string, k kind, delay time.Duration, confirm func() (time.Duration, error)) (err error) {
	l := c.ledger
	id, pages := l.id(originOf(key), k), l.id(originOf(key), sending)
	// turn returns when the turn comes with some callers ahead, and whether that is now. It needs l.mu.
	turn := func(ahead int) (_ time.Time, open bool) {
		now := l.now()
		due := max(l.due(id, now), l.due(pages, now), now) + delay*min(time.Duration(ahead), forever/delay)
		return l.timeOf(due), due == now
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	ln := l.lines[id]
	if ln == nil {
		ln = new(line)
	}
	at, open := turn(ln.length)
	if err := c.interruption(ctx); err != nil {
		return err
	} else if open {
		l.marks[id] = mark{due: l.now() + delay}
		return nil
	} else if missesDeadline(ctx, at) {
		return &TurnError{originOf(key), at}
	}

	if ln.length++; ln.head == nil {
		ln.head, l.lines[id] = make(chan struct{}, 1), ln
	}
	defer func() {
		if ln.length--; ln.length == 0 {
			delete(l.lines, id)
		}
		if err == context.DeadlineExceeded {
			at, _ := turn(ln.length)
			err = &TurnError{originOf(key), at}
		}
	}()
	if err = l.unlocked(func() error { return c.reachHead(ctx, ln) }); err != nil {
		return err
	}
	defer func() { <-ln.head }()
	for at, open = turn(0); !open; at, open = turn(0) {
		if err = l.unlocked(func() error { return c.sleepUntil(ctx, key, at) }); err != nil {
			return err
		}
	}
	var next time.Duration
	if err = l.unlocked(func() (err error) { next, err = confirm(); return err }); err == nil {
		l.marks[id] = mark{due: l.now() + next}
	}
	return err
}

// unlocked runs f without mu, which the caller holds.
func (l *ledger) unlocked(f func() error) error {
	l.mu.Unlock()
	defer l.mu.Lock()
	return f()
}

func (c *Cache) reachHead(ctx context.Context, ln *line) error {
	select {
	case ln.head <- struct{}{}:
		return nil
	case <-ctx.Done():
	case <-c.life.Done():
	}
	return c.interruption(ctx)
}

func missesDeadline(ctx context.Context, t time.Time) bool {
	deadline, ok := ctx.Deadline()
	return ok && !t.Before(deadline)
}

// sleepUntil waits for the turn of key at t, and fails at once if ctx will end first.
func (c *Cache) sleepUntil(ctx context.Context, key string, t time.Time) error {
	if missesDeadline(ctx, t) {
		return &TurnError{originOf(key), t}
	}
	select {
	case <-time.After(time.Until(t)):
	case <-ctx.Done():
	case <-c.life.Done():
	}
	return c.interruption(ctx)
}
