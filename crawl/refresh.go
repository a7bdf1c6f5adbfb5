package crawl

import (
	"errors"
	"time"
)

// minGap is the least time between two fetches of one file, unless the TTL is shorter.
const minGap = time.Second

// Pauses between looks at the Store, while another process fetches.
const (
	firstPause = 2 * time.Millisecond
	maxPause   = 500 * time.Millisecond
)

var errClaimed = errors.New("another process is fetching")

// refresh makes the flight's history fresh, from the Store or else from the site.
// A *TurnError says that the site was asked too recently.
func (f *flight) refresh() error {
	if f.config.Store != nil {
		if !f.flights.reading.take(f.wanted) {
			return errAbandoned
		}
		f.recall()
		f.flights.reading.give()
	}
	if f.isSettled() {
		return nil
	}
	if due := f.ledger.nextFetch(f.key); time.Now().Before(due) {
		return &TurnError{originOf(f.key), due}
	}
	patience := time.Now().Add(f.lease()) // a claim that outlasts this is broken
	for pause := firstPause; ; pause = min(2*pause, maxPause) {
		if err := f.fetchOnce(time.Now().Before(patience)); err != errClaimed {
			return err
		}
		select {
		case <-time.After(pause):
		case <-f.wanted.Done():
			return errAbandoned
		}
	}
}

// isSettled reports whether the history needs no fetch.
func (f *flight) isSettled() bool {
	if f.early {
		return time.Now().Before(f.refreshAt(f.config.refreshAge()))
	}
	return time.Now().Before(f.result(f.config.TTL).Expires)
}

// lease is how long a claim must last: a read, a fetch and a write.
func (f *flight) lease() time.Duration { return f.config.Timeout + 2*storeTimeout }

// fetchOnce asks the site, unless another process has just done so, or has claimed
// the fetch and we are to yield.
func (f *flight) fetchOnce(yield bool) error {
	if !f.flights.fetching.take(f.wanted) {
		return errAbandoned
	}
	defer f.flights.fetching.give()
	if f.life.Err() != nil {
		return ErrClosed
	}
	if f.stored != nil {
		claimed, ok := f.claim(f.lease())
		if claimed {
			defer f.release()
		}
		if ok {
			f.recall() // a claim is also free once its holder has written
		}
		if f.isSettled() {
			return nil
		} else if ok && !claimed && f.stored != nil && yield {
			return errClaimed
		}
	}

	f.flights.fetches.Add(1)
	o, answered, err := f.fetch(f.key, f.validators(), f.via)
	if err == nil {
		if o.Failed() && f.stored != nil {
			f.recall() // a failure can take long, and must not replace a file that has been stored since
		}
		f.apply(&o)
		f.fetched = &o
	}
	if err == nil || answered {
		f.ledger.noteFetch(f.key, f.gap(), f.backOff)
	}
	return err
}

// gap returns how long the site is left alone, even if memory loses its answer.
func (f *flight) gap() time.Duration {
	gap := minGap
	if f.answer.FromFile {
		gap = max(gap, f.config.delayOf(f.answer.Rules))
	}
	return min(gap, f.config.refreshAge())
}
