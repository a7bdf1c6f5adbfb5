package crawl

import (
	"net/http"
	"strconv"
	"time"
)

// A history is what is known of an origin: its last answer, and the failures since.
// Memory, the ledger, the Store and a fetch each give one, and merge joins them.
type history struct {
	answer Result // of the last outcome that was no failure, or zero
	backOff
}

// A backOff is a run of failed fetches. The zero backOff is none.
type backOff struct {
	Failures int       `json:"failures,omitzero"`
	Failed   time.Time `json:"failed,omitzero"` // the last of them
	Retry    time.Time `json:"retry,omitzero"`  // no fetch comes before this
}

// merge returns the later answer and the later failures of the two. A tie goes to h.
func (h history) merge(other history) history {
	if other.Failed.After(h.Failed) && other.Failed.After(h.answer.Fetched) {
		h.backOff = other.backOff
	}
	if other.answer.Fetched.After(h.answer.Fetched) {
		h.answer = other.answer
	}
	if h.answer.Fetched.After(h.Failed) {
		h.backOff = backOff{}
	}
	return h
}

// result returns what is in force. For the zero history, that expired long ago.
func (h history) result(ttl time.Duration) Result {
	r := h.answer
	r.Expires = r.Fetched.Add(ttl)
	if h.Failures > 0 {
		if r = r.afterFailure(h.Failed); h.Retry.After(r.Expires) {
			r.Expires = h.Retry
		}
	}
	return r
}

// refreshAt returns when a busy origin is fetched again, given the age for that.
func (h history) refreshAt(age time.Duration) time.Time {
	if h.Failures > 0 {
		return h.Retry
	}
	return h.answer.Fetched.Add(age)
}

const (
	firstBackOff = time.Minute
	maxBackOff   = time.Hour
)

// next returns b with the failure o.
func (b backOff) next(o Outcome) backOff {
	delay := max(backOffDelay(b.Failures+1), min(retryAfter(o.Header, o.Time), MaxTTL))
	return backOff{b.Failures + 1, o.Time, o.Time.Add(delay)}
}

// backOffDelay returns the least wait after some failures in a row.
func backOffDelay(failures int) time.Duration {
	return min(firstBackOff<<min(failures-1, 16), maxBackOff)
}

func retryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return date.Sub(now)
	}
	seconds, _ := strconv.ParseUint(value, 10, 32) // 0 if it is no number, and the most if it is too large
	return time.Duration(seconds) * time.Second
}
