package crawl

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/robotsvm/robotsvm"
)

// A DisallowedError is a request that a Cache's transport did not send.
// An http.Client wraps it, so look for it with errors.As.
type DisallowedError struct {
	URL      string // without any password
	Decision robotsvm.Decision
}

func (e *DisallowedError) Error() string {
	if d := e.Decision; d.Reason == robotsvm.ReasonRule {
		return fmt.Sprintf("disallowed by robots.txt line %d: %.200q", d.Line, d.Text)
	}
	return fmt.Sprintf("disallowed: robots.txt is %v", e.Decision.Reason)
}

// Transport returns a RoundTripper that passes a request on to next, or to
// http.DefaultTransport if that is nil, only if its origin's robots.txt allows it.
// An http.Client sends each hop of a redirect through it. With MaxCrawlDelay set,
// a request also waits its origin's turn, or until its context ends.
//
// The files themselves are fetched through Config.Transport, which must not be this one.
func (c *Cache) Transport(next http.RoundTripper) http.RoundTripper {
	return &transport{c, cmp.Or(next, http.DefaultTransport)}
}

type transport struct {
	cache *Cache
	next  http.RoundTripper
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := t.admit(req); err != nil {
		if req.Body != nil {
			req.Body.Close() // a RoundTripper always must
		}
		return nil, err
	}
	return t.next.RoundTrip(req)
}

func (t *transport) admit(req *http.Request) error {
	site := req.URL.Scheme + "://" + req.URL.Host
	e, _, err := t.cache.lookup(req.Context(), site)
	if err != nil {
		return err
	}
	target := req.URL.RequestURI() // what goes on the wire, the query in its own order
	if strings.HasPrefix(target, "//") {
		target = site + target // or the Google dialect would take it for a host
	}
	d := e.rules.Decide(target)
	t.cache.reweigh(site, e)
	if !d.Allowed {
		return &DisallowedError{req.URL.Redacted(), d}
	}
	if e.pace != nil {
		return e.pace.Wait(req.Context())
	}
	return nil
}

// CloseIdleConnections lets http.Client's method of that name reach next.
func (t *transport) CloseIdleConnections() {
	(&http.Client{Transport: t.next}).CloseIdleConnections()
}
