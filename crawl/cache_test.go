package crawl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/fuzz/trial"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// A fakeSite is a transport that gives every request the same answer, in memory.
type fakeSite struct {
	status     int
	body       string
	retryAfter string
	delay      time.Duration
}

func (s *fakeSite) RoundTrip(*http.Request) (*http.Response, error) {
	time.Sleep(s.delay)
	return &http.Response{StatusCode: s.status, Header: http.Header{"Retry-After": {s.retryAfter}}, Body: io.NopCloser(strings.NewReader(s.body))}, nil
}

func TestExpiryAndBackOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &fakeSite{body: robots}
		cache := newCache(t, Config{Transport: site, TTL: 48 * time.Hour})
		for i, step := range []struct {
			status     int
			retryAfter string
			want       robotsvm.Reason
			stale      bool
			lasts      time.Duration
		}{
			{503, "Sat, 01 Jan 2000 02:00:00 GMT", robotsvm.ReasonUnreachable, false, 2 * time.Hour},
			{200, "", robotsvm.ReasonRule, false, 24 * time.Hour},
			{500, "", robotsvm.ReasonRule, true, time.Minute},
			{503, "soon", robotsvm.ReasonRule, true, 2 * time.Minute},
			{429, "600", robotsvm.ReasonRule, true, 10 * time.Minute},
			{429, "1", robotsvm.ReasonRule, true, 8 * time.Minute},
			{429, "99999999999", robotsvm.ReasonRule, true, 24 * time.Hour},
			{404, "", robotsvm.ReasonUnavailable, false, 24 * time.Hour},
			{503, "", robotsvm.ReasonUnreachable, false, time.Minute}, // a failure is never allow-all
		} {
			site.status, site.retryAfter = step.status, step.retryAfter
			for _, wait := range []time.Duration{step.lasts - 1, 1} {
				result, err := cache.Get(t.Context(), "https://example.com")
				if d := result.Rules.Decide("/private"); err != nil || d.Reason != step.want || result.Stale != step.stale || cache.Stats().Fetches != uint64(i+1) {
					t.Fatalf("step %d: got %+v, %+v, %+v, %v", i, d, result, cache.Stats(), err)
				}
				time.Sleep(wait)
			}
		}
	})
}

func TestCancellationSparesOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newCache(t, Config{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			resp, _ := (&fakeSite{status: 200, delay: 2 * time.Second}).RoundTrip(r)
			return resp, r.Context().Err()
		})})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if ok, err := cache.Allowed(ctx, "https://example.com/"); ok || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the impatient caller got %v, %v", ok, err)
		}
		if ok, err := cache.Allowed(t.Context(), "https://example.com/"); !ok || err != nil || cache.Stats().Fetches != 1 {
			t.Errorf("the patient caller got %v, %v, %+v", ok, err, cache.Stats())
		}
	})
}

func TestKeys(t *testing.T) {
	cache := newCache(t, Config{Transport: &fakeSite{status: 200, body: "User-agent: *\nDisallow: /?"}})
	for _, url := range []string{"https://example.com?a", "HTTPS://u@EXAMPLE.com:443/?", "http://example.com/?", "https://example.com:8443/?"} {
		if ok, err := cache.Allowed(t.Context(), url); ok || err != nil {
			t.Errorf("%s: got %v, %v", url, ok, err)
		}
	}
	for _, url := range []string{"", "/a", "ftp://example.com/"} {
		if d, err := cache.Decide(t.Context(), url); d.Allowed || !errors.Is(err, ErrInvalidURL) {
			t.Errorf("%s: got %+v, %v", url, d, err)
		}
	}
	if s := cache.Stats(); s.Fetches != 3 || s.Hits != 1 || s.Origins != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestPathThatStartsWithTwoSlashes(t *testing.T) {
	const url = "https://example.com//a/b"
	site := &fakeSite{status: 200, body: "User-agent: *\nDisallow: //a"}
	for _, d := range trial.Dialects {
		cache := newCache(t, Config{Policy: Policy{Dialect: d}, Transport: site})
		_, err := (&http.Client{Transport: cache.Transport(site)}).Get(url)
		if ok, _ := cache.Allowed(t.Context(), url); ok || err == nil {
			t.Errorf("%v: the cache says %v, the transport %v", d, ok, err)
		}
	}
}

func TestBytesAreBounded(t *testing.T) {
	cache := newCache(t, Config{MaxBytes: 100_000, Transport: &fakeSite{status: 200, body: robots + "Allow: /" + strings.Repeat("a", 5000)}})
	for i := range 200 {
		cache.Get(t.Context(), fmt.Sprint("https://h", i))
	}
	if s := cache.Stats(); s.Bytes > 100_000 || s.Origins < 10 || s.Origins >= 20 || s.Evictions != uint64(200-s.Origins) {
		t.Errorf("got %+v", s)
	}
}

// TestGrownRulesAreCounted asks in each way about a file that grows at its first hard match.
func TestGrownRulesAreCounted(t *testing.T) {
	c := workload.CommonLetters.Build(40_000, 100)
	url := "https://H" + c.Path
	for name, ask := range map[string]func(*Cache){
		"Allowed":   func(cache *Cache) { cache.Allowed(t.Context(), url) },
		"Decide":    func(cache *Cache) { cache.Decide(t.Context(), url) },
		"Transport": func(cache *Cache) { cache.Transport(&fakeSite{}).RoundTrip(httptest.NewRequest("GET", url, nil)) },
		"Get": func(cache *Cache) {
			result, _ := cache.Get(t.Context(), url)
			result.Rules.Allowed(url)
			cache.Get(t.Context(), url)
		},
	} {
		cache := newCache(t, Config{Transport: &fakeSite{status: 200, body: string(c.Robots)}})
		result, _ := cache.Get(t.Context(), url)
		size, before := result.Rules.Size(), cache.Stats()
		ask(cache)
		if growth, after := result.Rules.Size()-size, cache.Stats(); growth == 0 || after.Bytes != before.Bytes+uint64(growth) || after.Fetches != 1 || after.Evictions != 0 {
			t.Errorf("%s: the rules grew by %d bytes, and the cache went from %+v to %+v", name, growth, before, after)
		}
	}
}

func TestBadConfig(t *testing.T) {
	for _, config := range []Config{
		{}, {Policy: Policy{Token: "a/1"}}, {Policy: Policy{Token: "a", MaxSize: -1}}, {Policy: Policy{Token: "a", MaxSize: robotsvm.MaxSize + 1}},
		{Policy: Policy{Token: "a"}, TTL: -1}, {Policy: Policy{Token: "a"}, UserAgent: "a\r\nCookie: b"},
	} {
		if _, err := New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestTransportChecksRedirects(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			io.WriteString(w, robots)
		case "/moved":
			http.Redirect(w, r, "/private?a", http.StatusFound)
		case "/private":
			t.Error("a disallowed page was fetched")
		}
	})
	client := &http.Client{Transport: newCache(t, Config{}).Transport(nil)}
	if resp, err := client.Get(url + "/open"); err != nil {
		t.Error(err)
	} else {
		resp.Body.Close()
	}
	_, err := client.Get(url + "/moved")
	if refused, ok := errors.AsType[*DisallowedError](err); !ok || refused.URL != url+"/private?a" || refused.Decision.Line != 2 {
		t.Errorf("got %v", err)
	}
}

func TestPacing(t *testing.T) {
	for _, c := range []struct{ most, want time.Duration }{{0, 0}, {2 * time.Second, 2 * time.Second}, {time.Minute, 8 * time.Second}} {
		synctest.Test(t, func(t *testing.T) {
			site := &fakeSite{status: 200, body: robots + "Crawl-delay: 8"}
			client := &http.Client{Transport: newCache(t, Config{Transport: site, MaxCrawlDelay: c.most, TTL: time.Second}).Transport(site)}
			start := time.Now()
			for range 4 {
				for _, url := range []string{"https://a.example/", "https://a.example/private", "https://b.example/"} {
					client.Get(url)
				}
			}
			if took := time.Since(start); took != 3*c.want {
				t.Errorf("with a cap of %v, four requests to each of two origins took %v", c.most, took)
			}
		})
	}
}
