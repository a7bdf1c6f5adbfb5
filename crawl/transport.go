package crawl

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/origin"
)

// A DisallowedError is a URL that Wait or a Cache's transport refused.
// An http.Client wraps it, so look for it with errors.As.
type DisallowedError struct {
	URL      string // without any password
	Decision robotsvm.Decision
	Expires  time.Time // of the Result; if robots.txt is unreachable, put the URL off until then
}

func (e *DisallowedError) Error() string {
	if d := e.Decision; d.Reason == robotsvm.ReasonRule {
		return fmt.Sprintf("disallowed by robots.txt line %d: %.200q", d.Line, d.Text)
	}
	return fmt.Sprintf("disallowed: robots.txt is %v", e.Decision.Reason)
}

// Wait returns nil once url may be fetched: it is allowed, and its origin's turn
// has come, if MaxCrawlDelay is set. That uses the turn, and a transport of c does not
// make the request that follows wait again. The errors are a [*DisallowedError] and
// those of Allowed.
func (c *Cache) Wait(ctx context.Context, url string) error {
	prefix, tail := origin.Prefix(url)
	err := c.admit(ctx, waiting, func() (*entry, error) { return c.lookup(ctx, prefix, nil) }, tail)
	if refused, ok := err.(*DisallowedError); ok {
		scheme, authority, _ := strings.Cut(prefix, "://")
		refused.URL = scheme + "://" + authority[strings.LastIndexByte(authority, '@')+1:] + tail
	}
	return err
}

// admit returns nil once the rules that find gives allow all tails, and their origin
// has had its turn. It leaves the URL of a *DisallowedError to the caller.
func (c *Cache) admit(ctx context.Context, k kind, find func() (*entry, error), tails ...string) error {
	var e *entry
	judge := func() (delay time.Duration, err error) {
		if e, err = find(); err != nil {
			return 0, err
		}
		for _, tail := range tails {
			if d := decide(&e.rules, tail); !d.Allowed {
				err = &DisallowedError{Decision: d, Expires: e.answer.Expires}
				break
			}
		}
		c.memory.reweigh(e)
		return c.config.delayOf(&e.rules), err
	}
	delay, err := judge()
	if delay == 0 || err != nil {
		return err
	}
	return c.takeTurn(ctx, e.key, k, delay, judge)
}

// Transport returns a RoundTripper that passes a request on to next, or to
// http.DefaultTransport if that is nil, only if its site's robots.txt allows it.
// An http.Client sends each hop of a redirect through it. With MaxCrawlDelay set,
// a request also waits its origin's turn. The errors are those of [Cache.Wait].
//
// The files themselves are fetched through Config.Transport, which must not be this
// one. Without that, a fetch that a request starts uses the Proxy of next, if next is
// an *http.Transport, and nothing else of it. A request whose Host field names another
// site is judged by the file that its URL's host serves under that name.
func (c *Cache) Transport(next http.RoundTripper) http.RoundTripper {
	t := &transport{cache: c, next: cmp.Or(next, http.DefaultTransport)}
	t.via, _ = t.next.(*http.Transport)
	return t
}

type transport struct {
	cache *Cache
	next  http.RoundTripper
	via   *http.Transport
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := t.admit(req); err != nil {
		if req.Body != nil {
			req.Body.Close() // a RoundTripper always must
		}
		return nil, err
	}
	if t.cache.config.PageTimeout == 0 {
		return t.next.RoundTrip(req)
	}
	ctx, cancel := context.WithTimeout(req.Context(), t.cache.config.PageTimeout)
	resp, err := t.next.RoundTrip(req.WithContext(ctx))
	if err != nil || resp.Body == nil || resp.StatusCode == http.StatusSwitchingProtocols {
		cancel()
	} else {
		resp.Body = timedBody{resp.Body, cancel}
	}
	return resp, err
}

// A timedBody ends its request's time-out when it is closed.
type timedBody struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b timedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}

func (t *transport) admit(req *http.Request) error {
	u, ctx := req.URL, req.Context()
	target := u.RequestURI() // what goes on the wire
	var site string          // if the request names one apart from its URL's host
	if !strings.HasPrefix(target, "/") {
		site, target = origin.Prefix(target) // a whole URL from u.Opaque, which servers put before Host
	} else if req.Host != "" && req.Host != u.Host {
		site = u.Scheme + "://" + req.Host
	}
	find := func() (*entry, error) {
		address := u.Scheme + "://" + u.Host
		if site == "" {
			return t.cache.lookup(ctx, address, t.via)
		}
		if key, ok := keyOf(site, address); ok {
			return t.cache.use(ctx, key, t.cache.memory.get(key), t.via)
		}
		return nil, errNoOrigin
	}
	tails := []string{asWritten(u, target), target}
	if tails[0] == target {
		tails = tails[:1]
	}
	err := t.cache.admit(ctx, sending, find, tails...)
	if refused, ok := err.(*DisallowedError); ok {
		refused.URL = u.Redacted()
	}
	return err
}

// keyOf returns the key for a site that is reached at address. It keeps what one
// server says under a site's name from standing for that site.
func keyOf(site, address string) (key string, ok bool) {
	key, ok = origin.Key(site)
	at, atOK := origin.Key(address)
	if _, name, _ := strings.Cut(site, "://"); !ok || !atOK || strings.ContainsAny(name, "/?#@") {
		return "", false
	}
	if _, host, _ := strings.Cut(at, "://"); at != key {
		key += keyAt + host
	}
	return key, true
}

// asWritten returns target, the request target of u, with its path as it was parsed.
func asWritten(u *url.URL, target string) string {
	if strings.HasPrefix(target, u.RawPath) || u.Opaque != "" {
		return target
	}
	if path, err := url.PathUnescape(u.RawPath); err != nil || path != u.Path || !strings.HasPrefix(u.RawPath, "/") {
		return target // RawPath is left over from another Path
	}
	return u.RawPath + target[len(u.EscapedPath()):]
}

// CloseIdleConnections lets http.Client's method of that name reach next.
func (t *transport) CloseIdleConnections() {
	(&http.Client{Transport: t.next}).CloseIdleConnections()
}
