package crawl

import (
	"errors"
	"slices"
	"time"

	"github.com/robotsvm/robotsvm/internal/origin"
)

// Preload takes o as the outcome of a fetch for the origin of url, and keeps it in
// memory and in the Store. It is fresh from o.Time, or from now if that is zero, and
// never replaces a later outcome. The Cache does not retain o.Body.
func (c *Cache) Preload(url string, o Outcome) error {
	key, ok := origin.Key(url)
	switch {
	case !ok:
		return errNoOrigin
	case o.IsRedirect():
		return errors.New("robots.txt: a redirect is no final outcome; preload that of its target")
	}
	if o.URL == "" {
		o.URL = key + robotsPath
	}
	c.flights.mu.Lock()
	closed := c.life.Err() != nil
	if !closed {
		c.flights.working.Add(1)
	}
	if c.flights.mu.Unlock(); closed {
		return ErrClosed
	}
	u := c.newUpdate(key)
	u.recall()
	if now := time.Now(); o.Time.IsZero() || o.Time.After(now) {
		o.Time = now
	}
	u.apply(&o)
	c.ledger.notePreload(key, u.backOff)
	u.install()
	c.flights.working.Done()
	u.report()
	return nil
}

// An update brings one origin up to date: it gathers what is known, takes in an
// outcome, and leaves the result in the Store and in memory.
type update struct {
	*Cache
	key string
	history

	// stored is the origin's record, which may be empty. It is nil if there is no Store, or
	// that could not be read: writing might then replace something better.
	stored *record
	faults []error // for OnError
}

func (c *Cache) newUpdate(key string) *update {
	u := &update{Cache: c, key: key}
	if e := c.memory.get(key); e != nil {
		u.history = e.history
	} else {
		u.backOff = c.ledger.backOff(key)
	}
	return u
}

// recall adds what the Store knows.
func (u *update) recall() {
	if u.config.Store == nil {
		return
	}
	if u.stored = u.load(); u.stored == nil {
		return
	}
	known := history{backOff: u.stored.backOff}
	if u.stored.Fetched.After(u.answer.Fetched) { // or compiling it would be in vain
		known.answer, _ = u.config.Interpret(u.stored.outcome(), Result{}) // New has checked the Policy
	}
	u.history = u.merge(known)
}

// storeIsCurrent reports whether the record holds the text of the last answer.
func (u *update) storeIsCurrent() bool {
	return u.stored != nil && u.stored.Fetched.Equal(u.answer.Fetched)
}

// validators returns what a fetch may ask a 304 with. It does not ask for one if
// the Store needs the text.
func (u *update) validators() source {
	if u.stored != nil && !u.storeIsCurrent() {
		return source{}
	}
	return u.answer.source
}

// apply takes in o, and writes the record. It turns a 304 that confirms nothing into a failure.
func (u *update) apply(o *Outcome) {
	if o.notModified() && !u.answer.FromFile {
		o.Err = errors.New("status 304 without a copy that it could confirm")
	}
	var latest history
	if o.Failed() {
		latest.backOff = u.next(*o)
	} else {
		latest.answer, _ = u.config.Interpret(*o, u.answer)
	}
	wasCurrent := u.storeIsCurrent()
	if u.history = latest.merge(u.history); u.stored == nil {
		return
	}
	switch u.stored.backOff = u.backOff; {
	case o.Failed() || !u.answer.Fetched.Equal(o.Time): // the answer is not from o
	case !o.notModified():
		u.stored.setAnswer(*o, u.config.maxSize())
	case wasCurrent:
		u.stored.Fetched = o.Time
	}
	u.save()
}

// install puts the history into memory, with anything later that has arrived there.
func (u *update) install() *entry {
	return u.memory.put(u.key, func(old *entry) *entry {
		e := &entry{key: u.key, history: u.history}
		if old != nil {
			e.history = e.merge(old.history)
		}
		r := e.result(u.config.TTL)
		if e.rules = *r.Rules; r.FromFile {
			e.answer.Rules = &e.rules // so that e keeps no other entry alive
		}
		e.answer.Expires = r.Expires // without failures, it is then the result
		now := u.clock.now()
		e.expires = now + time.Until(r.Expires)
		e.refresh.Store(int64(now + time.Until(e.refreshAt(u.config.refreshAge()))))
		return e
	})
}

// note keeps err for report, unless an earlier look at the Store met the same.
func (u *update) note(err error) {
	if !slices.ContainsFunc(u.faults, func(noted error) bool { return noted.Error() == err.Error() }) {
		u.faults = append(u.faults, err)
	}
}

func (u *update) report() {
	for _, err := range u.faults {
		protect(func() error { u.config.OnError(originOf(u.key), err); return nil }) // nobody is left to tell
	}
}
