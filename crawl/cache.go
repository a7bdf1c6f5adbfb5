package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/maypok86/otter/v2/stats"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/word"
)

// MaxTTL is the longest that a result stays fresh (RFC 9309 section 2.4).
const MaxTTL = 24 * time.Hour

// ErrInvalidURL is wrapped by the error for a URL that has no origin.
var ErrInvalidURL = errors.New("not an absolute http or https URL")

// A Config sets up a Cache. Only Policy.Token is required.
type Config struct {
	Policy
	// UserAgent is the header sent with each fetch. The default is the token.
	UserAgent string
	// Transport makes every hop of every fetch. The default uses no proxy, and
	// refuses a redirect from a public address to a loopback, private or
	// link-local one; a transport of your own has to see to that itself.
	Transport http.RoundTripper
	// Timeout bounds a fetch, with its redirects and body. The default is 30 seconds.
	Timeout time.Duration
	// TTL is how long a result is fresh: MaxTTL by default, and at most.
	TTL time.Duration
	// MaxBytes bounds the memory that cached origins keep. The default is 256 MiB.
	MaxBytes uint64
	// MaxCrawlDelay, if set, makes the Cache's transports pace each origin by its
	// Crawl-delay, or by this much if that is longer.
	MaxCrawlDelay time.Duration
	// OnFetch, if set, sees each fetch before anyone gets its result: to log
	// failures, say, or to read sitemaps from the body with robotsvm.Parse.
	OnFetch func(origin string, o Outcome)
}

// A Cache fetches each origin's robots.txt when it is first needed and again when
// it has expired. It is safe for concurrent use, and need not be closed.
type Cache struct {
	config  Config
	dialers *dialers
	clock   *clock
	entries *otter.Cache[string, *entry]
	flights singleflight.Group

	counts  *stats.Counter // hits and evictions; it does not make cores contend
	fetches atomic.Uint64
}

// An entry never changes. It outlives its freshness, to be the last good copy.
type entry struct {
	expires time.Duration  // by Cache.clock
	rules   robotsvm.Rules // what Result.Rules points to: here, it costs no second cache miss
	size    int            // of rules, when the entry was stored
	Result
	failures int           // in a row
	pace     *rate.Limiter // nil if there is no pacing
}

func (e *entry) setRules(r *robotsvm.Rules) { e.rules, e.Rules, e.size = *r, &e.rules, r.Size() }

// entryOverhead is the memory of an entry beyond its key and rules, as
// BenchmarkMillionOrigins measures it.
const entryOverhead = 248

// New returns an empty Cache.
func New(config Config) (*Cache, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	if config.Timeout < 0 || config.TTL < 0 || config.MaxCrawlDelay < 0 {
		return nil, errors.New("a duration in the Config is negative")
	}
	if !httpguts.ValidHeaderFieldValue(config.UserAgent) {
		return nil, fmt.Errorf("UserAgent %q is no valid header", config.UserAgent)
	}
	config.Fallbacks = slices.Clone(config.Fallbacks)
	config.UserAgent = cmp.Or(config.UserAgent, config.Token)
	config.Timeout = cmp.Or(config.Timeout, 30*time.Second)
	config.TTL = min(cmp.Or(config.TTL, MaxTTL), MaxTTL)

	counts := stats.NewCounter()
	entries, err := otter.New(&otter.Options[string, *entry]{
		MaximumWeight: cmp.Or(config.MaxBytes, 256<<20),
		Weigher:       func(key string, e *entry) uint32 { return uint32(entryOverhead + len(key) + e.size) },
		OnAtomicDeletion: func(e otter.DeletionEvent[string, *entry]) {
			if e.WasEvicted() {
				counts.RecordEviction(1)
			}
		},
	})
	if err != nil {
		return nil, err
	}
	dialer := &net.Dialer{Timeout: min(config.Timeout, 10*time.Second)}
	return &Cache{
		config: config, clock: newClock(), entries: entries, counts: counts,
		dialers: newDialers(net.DefaultResolver.LookupNetIP, dialer.DialContext),
	}, nil
}

// Allowed reports whether the crawler may fetch url. It waits for the origin's
// robots.txt unless that is cached; then it allocates nothing.
//
// A robots.txt that cannot be fetched is no error, but has rules of its own: see
// [Policy.Interpret]. The errors are [ErrInvalidURL] and that of ctx, and with
// either the URL is not allowed.
func (c *Cache) Allowed(ctx context.Context, url string) (bool, error) {
	e, target, err := c.lookup(ctx, url)
	if err != nil {
		return false, err
	}
	allowed := e.rules.Allowed(target)
	c.reweigh(url, e)
	return allowed, nil
}

// Decide is Allowed with the grounds for the verdict.
func (c *Cache) Decide(ctx context.Context, url string) (robotsvm.Decision, error) {
	e, target, err := c.lookup(ctx, url)
	if errors.Is(err, ErrInvalidURL) {
		return robotsvm.Decision{Reason: robotsvm.ReasonInvalidTarget}, err
	} else if err != nil {
		return robotsvm.Decision{Reason: robotsvm.ReasonUnreachable}, err
	}
	d := e.rules.Decide(target)
	c.reweigh(url, e)
	return d, nil
}

// Get returns the rules for the origin of url, as Allowed finds them.
func (c *Cache) Get(ctx context.Context, url string) (Result, error) {
	e, _, err := c.lookup(ctx, url)
	if err != nil {
		return Result{}, err
	}
	c.reweigh(url, e) // after the matches of earlier callers
	return e.Result, nil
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
	c.entries.CleanUp()
	counts := c.counts.Snapshot()
	return Stats{counts.Hits, c.fetches.Load(), counts.Evictions, c.entries.EstimatedSize(), c.entries.WeightedSize()}
}

func (c *Cache) lookup(ctx context.Context, url string) (e *entry, target string, err error) {
	prefix, target := origin.Prefix(url)
	e, ok := c.fresh(prefix)
	if !ok {
		e, err = c.lookupByKey(ctx, url)
		return e, target, err
	}
	c.counts.RecordHits(1)
	return e, target, nil
}

func (c *Cache) fresh(key string) (*entry, bool) {
	e, ok := c.entries.GetIfPresent(key)
	return e, ok && c.clock.before(e.expires)
}

// reweigh keeps MaxBytes true if a hard match has made the rules of e, the entry
// for url, grow. That happens at most once.
func (c *Cache) reweigh(url string, e *entry) {
	if e.rules.Size() == e.size {
		return
	}
	grown := *e
	grown.setRules(&e.rules)
	key, _ := origin.Key(url) // it has an entry
	c.entries.ComputeIfPresent(key, func(current *entry) (*entry, otter.ComputeOp) {
		if current != e {
			return current, otter.CancelOp
		}
		return &grown, otter.WriteOp
	})
}

var keyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// lookupByKey is lookup for an origin that is spelt unusually, or must be fetched.
func (c *Cache) lookupByKey(ctx context.Context, url string) (*entry, error) {
	buf := keyBuffers.Get().(*[]byte)
	defer keyBuffers.Put(buf)
	var ok bool
	if *buf, ok = origin.AppendKey((*buf)[:0], url); !ok {
		return nil, fmt.Errorf("robots.txt: %w", ErrInvalidURL)
	}
	if e, ok := c.fresh(word.String(*buf)); ok {
		c.counts.RecordHits(1)
		return e, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	key := string(*buf)
	select {
	case flight := <-c.flights.DoChan(key, func() (any, error) { return c.refresh(key) }):
		return flight.Val.(*entry), flight.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// refresh fetches and stores an origin's rules. It never runs twice at once for a key.
func (c *Cache) refresh(key string) (_ *entry, err error) {
	last, ok := c.fresh(key)
	if ok {
		return last, nil // another flight landed after our look
	}
	e := new(entry)
	if last != nil {
		*e = *last
	}
	c.fetches.Add(1)
	o := c.fetch(key)
	if e.Result, err = c.config.Interpret(o, e.Result); err != nil {
		return nil, err
	}
	e.setRules(e.Rules)
	if c.config.OnFetch != nil {
		c.config.OnFetch(key, o)
	}
	if o.Failed() {
		e.failures++
		e.expires = c.clock.now() + retryDelay(e.failures, o.Header)
	} else {
		e.failures, e.expires = 0, c.clock.now()+c.config.TTL
	}

	delay, _ := e.Rules.CrawlDelay()
	switch delay = min(delay, c.config.MaxCrawlDelay); {
	case delay == 0:
		e.pace = nil
	case e.pace == nil:
		e.pace = rate.NewLimiter(rate.Every(delay), 1)
	default:
		e.pace.SetLimit(rate.Every(delay))
	}
	c.entries.Set(key, e)
	return e, nil
}
