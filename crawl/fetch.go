package crawl

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/internal/origin"
)

const robotsPath = "/robots.txt"

// A key is that of an origin. For a site that is reached at another host's address,
// through a request's Host field, that host follows after keyAt, which no origin holds.
const keyAt = "#"

func originOf(key string) string {
	site, _, _ := strings.Cut(key, keyAt)
	return site
}

// fetch asks for the robots.txt of key, and for a 304 if it is still as known. It
// follows redirects itself, so that no hop carries cookies, credentials or a Referer.
// An error is on our side; answered says whether some site answered before it.
func (c *Cache) fetch(key string, known source, via *http.Transport) (o Outcome, answered bool, err error) {
	// No caller's context: others wait for the same fetch.
	ctx, cancel := context.WithTimeout(c.life, c.config.Timeout)
	defer cancel()
	transport := c.config.Transport
	if transport == nil {
		transport = newGuard(c.network, via)
	}
	next, err := url.Parse(originOf(key) + robotsPath)
	for redirects := 0; err == nil; redirects++ {
		req := c.newRequest(key, next)
		conditional := next.String() == known.URL && known.addValidators(req.Header)
		o = c.get(req.WithContext(ctx), transport)
		if conditional && (o.Status == http.StatusBadRequest || o.Status == http.StatusPreconditionFailed) {
			// That would allow all, and may be about our validators.
			o = c.get(c.newRequest(key, next).WithContext(ctx), transport)
		}
		o.URL, o.Time = next.String(), time.Now()
		switch {
		case o.Err != nil && c.life.Err() != nil:
			err = ErrClosed
		case isOwnFault(o.Err):
			err = ownFault{o.Err}
		case !o.IsRedirect() || redirects == MaxRedirects:
			return o, true, nil
		default:
			answered = true
			next, err = o.location()
		}
	}
	return Outcome{}, answered, err
}

func (c *Cache) newRequest(key string, u *url.URL) *http.Request {
	to := *u
	if site, address, ok := strings.Cut(key, keyAt); ok {
		if hop, _ := origin.Key(u.String()); hop == site {
			to.Host = address
		}
	}
	return &http.Request{
		Method: http.MethodGet, URL: &to, Host: u.Host, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: http.Header{
			"User-Agent": {c.config.UserAgent},
			"Accept":     {"text/plain, */*;q=0.8"},
			// Left to itself, net/http undoes one gzip and hides every other coding.
			"Accept-Encoding": {"gzip"},
		},
	}
}

// addValidators makes a request conditional, and reports whether it could.
func (s source) addValidators(h http.Header) bool {
	if s.ETag != "" {
		h.Set("If-None-Match", s.ETag)
	}
	if s.LastModified != "" {
		h.Set("If-Modified-Since", s.LastModified)
	}
	return s.ETag != "" || s.LastModified != ""
}

func (c *Cache) get(req *http.Request, transport http.RoundTripper) Outcome {
	ctx, cancel := context.WithCancel(req.Context())
	defer cancel() // the default transport then closes the hop's connection
	resp, err := transport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return Outcome{Err: err}
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusProxyAuthRequired && resp.Header.Get("Proxy-Authenticate") != "" {
		return Outcome{Err: errProxyAuth}
	}
	return c.config.Read(resp)
}
