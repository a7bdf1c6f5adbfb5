package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// fetch asks an origin for its robots.txt. It follows redirects itself, so that
// no hop carries cookies, credentials or a Referer.
func (c *Cache) fetch(origin string) Outcome {
	// No caller's context: others wait for the same fetch.
	ctx, cancel := context.WithTimeout(context.Background(), c.config.Timeout)
	defer cancel()
	transport := c.config.Transport
	if transport == nil {
		transport = &redirectGuard{dialers: c.dialers}
	}
	next, err := url.Parse(origin + "/robots.txt")
	for redirects := 0; err == nil; redirects++ {
		o := c.get(ctx, transport, next)
		if !o.IsRedirect() || redirects == MaxRedirects {
			return o
		}
		next, err = next.Parse(o.Header.Get("Location"))
	}
	return Outcome{Err: err}
}

func (c *Cache) get(ctx context.Context, transport http.RoundTripper, u *url.URL) Outcome {
	if u.Scheme != "http" && u.Scheme != "https" {
		return Outcome{Err: fmt.Errorf("redirect to the scheme %.20q", u.Scheme)}
	}
	u.User = nil
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return Outcome{Err: err}
	}
	req.Header.Set("User-Agent", c.config.UserAgent)
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return Outcome{Err: err}
	}
	defer resp.Body.Close()
	return c.config.Read(resp)
}

const (
	firstBackOff = time.Minute
	maxBackOff   = time.Hour
)

// retryDelay returns how long to wait after the nth failure in a row.
func retryDelay(n int, header http.Header) time.Duration {
	delay, value := min(firstBackOff<<min(n-1, 16), maxBackOff), header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(delay, min(time.Until(date), MaxTTL))
	}
	seconds, _ := strconv.ParseUint(value, 10, 32) // 0 if it is no number, and the most if it is too large
	return max(delay, min(time.Duration(seconds)*time.Second, MaxTTL))
}
