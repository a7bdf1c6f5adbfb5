package crawl

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"golang.org/x/net/http/httpguts"
)

// MaxTTL is the longest that a result stays fresh (RFC 9309 section 2.4).
const MaxTTL = 24 * time.Hour

// A Config sets up a Cache. Only Policy.Token is required.
type Config struct {
	Policy
	// UserAgent is the header sent with each fetch. The default is the token.
	UserAgent string
	// Transport makes every hop of every fetch. The default uses the environment's
	// proxy, or the one described at [Cache.Transport], and refuses a redirect from a
	// public address to one that is not. A transport of your own has to see to both.
	Transport http.RoundTripper
	// Timeout bounds a fetch, with its redirects and body. The default is 30 seconds.
	Timeout time.Duration
	// MaxFetches bounds the fetches in flight; the rest queue. The default is 512.
	MaxFetches int
	// TTL is how long a result is fresh: MaxTTL by default, and at most.
	TTL time.Duration
	// MaxBytes bounds the memory that cached origins keep. The default is 256 MiB.
	// Origins that are each larger than that share another 8 MiB.
	MaxBytes uint64
	// Store, if set, keeps what was fetched across evictions, restarts and processes.
	Store Store

	// MaxCrawlDelay, if set, makes Wait and the Cache's transports pace each origin
	// by its Crawl-delay, or by this much if that is longer.
	MaxCrawlDelay time.Duration
	// PageTimeout, if set, bounds each request through the Cache's transports, from
	// its turn to the end of its body. Use it in place of http.Client.Timeout, which
	// also counts the wait for the turn.
	PageTimeout time.Duration

	// OnFetch, if set, sees each fetch before the callers that wait for it go on. It
	// may use the Cache, which has the result already.
	OnFetch func(origin string, o Outcome)
	// OnError is told of each fault that no caller gets, such as a failure of the Store
	// or a panic in OnFetch. The default logs it through log/slog.
	OnError func(origin string, err error)
}

// forever is a delay that is never over, and leaves room to add a few without overflow.
const forever = 50 * 365 * 24 * time.Hour

// complete checks c and fills in its defaults.
func (c *Config) complete() error {
	if err := c.Check(); err != nil {
		return err
	}
	if min(c.Timeout, c.TTL, c.MaxCrawlDelay, c.PageTimeout) < 0 || c.MaxFetches < 0 {
		return errors.New("a duration or MaxFetches in the Config is negative")
	}
	if !httpguts.ValidHeaderFieldValue(c.UserAgent) {
		return fmt.Errorf("UserAgent %q is no valid header", c.UserAgent)
	}
	c.Fallbacks = slices.Clone(c.Fallbacks)
	c.UserAgent = cmp.Or(c.UserAgent, c.Token)
	c.Timeout = min(cmp.Or(c.Timeout, 30*time.Second), forever)
	c.MaxFetches = cmp.Or(c.MaxFetches, 512)
	c.TTL = min(cmp.Or(c.TTL, MaxTTL), MaxTTL)
	c.MaxBytes = cmp.Or(c.MaxBytes, 256<<20)
	c.MaxCrawlDelay = min(c.MaxCrawlDelay, forever)
	if c.OnError == nil {
		c.OnError = func(origin string, err error) { slog.Warn("robots.txt cache", "origin", origin, "error", err) }
	}
	return nil
}

// refreshAge is the age from which a busy origin is refreshed: a tenth before it
// expires, or earlier if a fetch may take longer than that.
func (c *Config) refreshAge() time.Duration {
	return c.TTL - max(c.TTL/10, min(c.TTL/2, c.Timeout))
}
