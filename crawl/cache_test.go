package crawl

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
)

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
				if left := time.Until(result.Expires); left != wait+min(wait-1, 1) {
					t.Fatalf("step %d: it expires in %v", i, left)
				}
				time.Sleep(wait)
			}
		}
	})
}

func TestKeys(t *testing.T) {
	cache := newCache(t, Config{Transport: &fakeSite{status: 200, body: "User-agent: *\nDisallow: /?"}})
	for _, url := range []string{
		"https://example.com?a", "HTTPS://u@EXAMPLE.com:443/?", "https://example.com./?", "http://example.com/?", "https://example.com:8443/?",
		"https://bücher.example/?", (&url.URL{Scheme: "https", Host: "bücher.example", ForceQuery: true}).String(),
	} {
		if ok, err := cache.Allowed(t.Context(), url); ok || err != nil {
			t.Errorf("%s: got %v, %v", url, ok, err)
		}
	}
	for _, url := range []string{"", "/a", "ftp://example.com/", "https://example.com:x/"} {
		if d, err := cache.Decide(t.Context(), url); d.Allowed || d.Reason != robotsvm.ReasonInvalidTarget || !errors.Is(err, ErrInvalidURL) {
			t.Errorf("%s: got %+v, %v", url, d, err)
		}
	}
	if s := cache.Stats(); s.Fetches != 4 || s.Hits != 3 || s.Origins != 4 {
		t.Errorf("got %+v", s)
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
		{}, {Token: "a/1"}, {Token: "a", MaxSize: -1}, {Token: "a", MaxSize: robotsvm.MaxSize + 1},
		{Token: "a", TTL: -1}, {Token: "a", MaxFetches: -1}, {Token: "a", PageTimeout: -1},
		{Token: "a", UserAgent: "a\r\nCookie: b"},
	} {
		if _, err := New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestOriginsInUseStay(t *testing.T) {
	cache := newCache(t, Config{MaxBytes: 20_000, Transport: &fakeSite{status: 200, body: robots}})
	for i := range 1000 {
		cache.Get(t.Context(), "https://busy.example")
		if cache.Get(t.Context(), fmt.Sprint("https://h", i)); cache.memory.get(fmt.Sprint("https://h", i)) == nil {
			t.Fatalf("origin %d was not admitted", i)
		}
	}
	if s := cache.Stats(); s.Evictions < 900 || s.Fetches != 1001 || s.Hits != 999 || len(cache.memory.usual.slots) > 2*s.Origins {
		t.Errorf("got %+v", s)
	}
}

func TestReplacingKeepsTheCount(t *testing.T) {
	cache := newCache(t, Config{})
	cache.Preload(page, Outcome{Status: 200, Body: []byte(robots)})
	before := cache.Stats()
	for _, status := range []int{503, 404, 200, 304} {
		cache.Preload(page, Outcome{Status: status, Body: []byte(robots)})
	}
	if e := cache.memory.get(pageKey); cache.Stats() != before || e.answer.Rules != &e.rules {
		t.Errorf("from %+v to %+v", before, cache.Stats())
	}
}

func TestLaterPreloadOutlivesAFetch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newFakeStore()
		cache := newCache(t, Config{Transport: &fakeSite{status: 503, delay: 2 * time.Second}, Store: store})
		time.AfterFunc(time.Second, func() { cache.Preload(page, Outcome{Status: 200, Body: []byte(robots)}) })
		if r, err := cache.Get(t.Context(), page); !r.Stale || err != nil {
			t.Errorf("got %+v, %v", r, err)
		}
		if r, _ := newCache(t, Config{Store: store, Transport: &fakeSite{status: 503}}).Get(t.Context(), page); !r.FromFile {
			t.Errorf("from the store: got %+v", r)
		}
	})
}

func TestOversizeOriginsAreKeptApart(t *testing.T) {
	cache := newCache(t, Config{MaxBytes: 10_000})
	cache.Preload("https://small.example", Outcome{Status: 404})
	for i, size := range append(slices.Repeat([]int{500_000}, 40), 4_000_000) {
		url := fmt.Sprint("https://h", i)
		cache.Preload(url, Outcome{Status: 200, Body: []byte(robots + "Allow: /" + strings.Repeat("a", size))})
		_, small := cache.Peek("https://small.example")
		if _, large := cache.Peek(url); !small || !large || cache.Stats().Bytes > 10_000+oversizeBytes {
			t.Fatalf("after %d large files: known %v and %v, %+v", i+1, small, large, cache.Stats())
		}
	}
}

func TestPeek(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newCache(t, Config{TTL: time.Hour, Transport: &fakeSite{status: 200, body: robots + "Sitemap: /map.xml", delay: time.Second}})
		const url = "https://Example.com/a/../private"
		unknown := func(when string, fetches uint64) {
			synctest.Wait()
			if r, known := cache.Peek(url); known || r.Decide(url).Allowed || r.Decide("/").Allowed || cache.Stats().Fetches != fetches {
				t.Errorf("%s: got %+v, %v, %+v", when, r, known, cache.Stats())
			}
		}
		unknown("at first", 0)
		go cache.Get(t.Context(), url)
		unknown("during the fetch", 1)
		time.Sleep(time.Second)
		synctest.Wait()
		fetched := time.Now()
		for range 60 {
			r, known := cache.Peek(url)
			if !known || r.Decide(url).Line != 2 || !r.Decide("/open").Allowed || r.Decide("open").Reason != robotsvm.ReasonInvalidTarget ||
				!r.Fetched.Equal(fetched) || !r.Expires.Equal(fetched.Add(time.Hour)) || !slices.Equal(r.Sitemaps(), []string{"https://example.com/map.xml"}) {
				t.Fatalf("got %+v, %v", r, known)
			}
			time.Sleep(time.Minute)
		}
		unknown("once expired", 1)
	})
}

func TestPreload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &fakeSite{status: 503}
		cache, start := newCache(t, Config{Transport: site}), time.Now()
		file := func(age time.Duration) Outcome {
			return Outcome{Status: 200, Body: []byte(robots), Time: start.Add(-age)}
		}
		for i, c := range []struct {
			outcomes []Outcome
			want     robotsvm.Reason
			expires  time.Duration
			fetches  uint64
		}{
			{[]Outcome{{Status: 404}}, robotsvm.ReasonUnavailable, MaxTTL, 0},
			{[]Outcome{file(time.Hour)}, robotsvm.ReasonRule, 23 * time.Hour, 0},
			{[]Outcome{file(-time.Hour)}, robotsvm.ReasonRule, MaxTTL, 0},
			{[]Outcome{file(48 * time.Hour)}, robotsvm.ReasonRule, time.Minute, 1}, // only the last good copy
			{[]Outcome{file(0), {Status: 404, Time: start.Add(-1)}, {Status: 503, Time: start.Add(-1)}}, robotsvm.ReasonRule, MaxTTL, 0},
			{[]Outcome{file(48 * time.Hour), {Status: 304}}, robotsvm.ReasonRule, MaxTTL, 0},
			{[]Outcome{{Status: 304}}, robotsvm.ReasonUnreachable, time.Minute, 0},
			{[]Outcome{{Status: 503}, file(0)}, robotsvm.ReasonRule, MaxTTL, 0},
			{[]Outcome{{Status: 429, Header: http.Header{"Retry-After": {"600"}}}}, robotsvm.ReasonUnreachable, 10 * time.Minute, 0},
		} {
			url, before := fmt.Sprint("https://h", i, "/private"), cache.Stats().Fetches
			for _, o := range c.outcomes {
				if err := cache.Preload(url, o); err != nil {
					t.Fatal(err)
				}
			}
			r, err := cache.Get(t.Context(), url)
			if err != nil || r.Decide(url).Reason != c.want || r.Expires.Sub(start) != c.expires || r.Stale != (c.fetches > 0) || cache.Stats().Fetches-before != c.fetches {
				t.Errorf("case %d: got %+v, %v, %+v", i, r, err, cache.Stats())
			}
		}
		if cache.Preload("/a", file(0)) == nil || cache.Preload("https://a", Outcome{Status: 301, Header: http.Header{"Location": {"/b"}}}) == nil {
			t.Error("a URL without an origin, or a redirect, was preloaded")
		}
	})
}
