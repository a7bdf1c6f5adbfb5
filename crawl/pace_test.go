package crawl

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robotsvm/robotsvm"
)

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

const (
	delay = 5 * time.Second
	page  = "https://example.com/"
)

// paced returns a site with a Crawl-delay of delay, and a Cache and a transport that keep to it.
func paced(t *testing.T, config Config, more string) (*web, *Cache, http.RoundTripper) {
	site := &web{handler: text(robots + "Crawl-delay: 5\n" + more)}
	config.Transport, config.MaxCrawlDelay = site, time.Hour
	cache := newCache(t, config)
	return site, cache, cache.Transport(site)
}

func wantGaps(t *testing.T, site *web, url string, want ...time.Duration) {
	t.Helper()
	if got := site.gaps(url); !slices.Equal(got, want) {
		t.Errorf("%s: got the gaps %v, want %v", url, got, want)
	}
}

func TestPolitenessDoesNotDependOnMemory(t *testing.T) {
	var large strings.Builder
	for i := 0; large.Len() < 500<<10; i++ {
		fmt.Fprintf(&large, "Disallow: /%d/x\n", i)
	}
	for name, c := range map[string]struct {
		maxBytes uint64
		between  func(*Cache)
	}{
		"larger than MaxBytes": {1000, func(*Cache) {}},
		"a full cache": {2 << 20, func(c *Cache) {
			for i := range 100 {
				c.Preload(fmt.Sprint("https://h", rand.Int(), i), Outcome{Status: 404})
			}
		}},
		"always evicted": {0, evict},
	} {
		synctest.Test(t, func(t *testing.T) {
			site, cache, guarded := paced(t, Config{MaxBytes: c.maxBytes}, large.String())
			for range 1001 {
				get(within(t, time.Millisecond), guarded, page)
				c.between(cache)
				time.Sleep(10 * time.Millisecond)
			}
			wantGaps(t, site, page, delay, delay)
			if gaps := site.gaps(page + "robots.txt"); len(gaps) > 0 && (name != "always evicted" || slices.Min(gaps) < delay) {
				t.Errorf("%s: robots.txt was fetched with the gaps %v", name, gaps)
			}
		})
	}
}

func TestEvictedOriginWaitsForItsFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &web{handler: text(robots)}
		cache := newCache(t, Config{Transport: site})
		for range 3 {
			if ok, err := cache.Allowed(t.Context(), page); !ok || err != nil {
				t.Errorf("got %v, %v", ok, err)
			}
			evict(cache)
		}
		wantGaps(t, site, page+"robots.txt", minGap, minGap)
	})
}

func TestBackOffDoesNotDependOnMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &web{handler: status(503)}
		cache := newCache(t, Config{Transport: site})
		for range 100 {
			if r, err := cache.Get(within(t, time.Millisecond), page); err != nil || r.Decide(page).Reason != robotsvm.ReasonUnreachable {
				t.Fatalf("got %+v, %v", r, err)
			}
			evict(cache)
			time.Sleep(10 * time.Second)
			cache.ledger.kept = -1024
			cache.ledger.sweep(cache.ledger.now())
		}
		wantGaps(t, site, page+"robots.txt", time.Minute, 2*time.Minute, 4*time.Minute, 8*time.Minute)
	})
}

func TestPreloadedBackOffDoesNotDependOnMemory(t *testing.T) {
	cache := newCache(t, Config{Transport: &fakeSite{status: 200}})
	for _, status := range []int{503, 200} {
		cache.Preload(page, Outcome{Status: status})
		evict(cache)
		if ok, err := cache.Allowed(t.Context(), page); ok != (status == 200) || err != nil {
			t.Errorf("after %d: got %v, %v", status, ok, err)
		}
	}
}

func TestOneSiteHasOnePace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, _, guarded := paced(t, Config{}, "")
		start := time.Now()
		for _, url := range []string{page, "https://example.com./", "https://EXAMPLE.com:443/", "https://pinned.example/"} {
			req, _ := http.NewRequest("GET", url, nil)
			req.Host = strings.Replace(req.Host, "pinned.example", "example.com", 1)
			guarded.RoundTrip(req)
		}
		if took := time.Since(start); took != 3*delay {
			t.Errorf("four pages took %v", took)
		}
	})
}

func TestTurnAfterTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site, _, guarded := paced(t, Config{}, "")
		for range 3 {
			go get(t.Context(), guarded, page)
		}
		synctest.Wait()
		start := time.Now()
		_, err := (&http.Client{Transport: guarded, Timeout: 3 * delay}).Get(page)
		turn, typed := errors.AsType[*TurnError](err)
		if timeout, ok := err.(net.Error); !typed || !ok || !timeout.Timeout() || !errors.Is(err, context.DeadlineExceeded) ||
			turn.Origin != "https://example.com" || turn.RetryAt.Sub(start) != 3*delay || time.Since(start) != 0 {
			t.Fatalf("got %v after %v", err, time.Since(start))
		}
		time.Sleep(time.Until(turn.RetryAt))
		if err := get(within(t, time.Millisecond), guarded, page); err != nil {
			t.Errorf("on coming back: %v", err)
		}
		wantGaps(t, site, page, delay, delay, delay)
	})
}

func TestCallersThatLeaveWasteNoTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site, cache, guarded := paced(t, Config{}, "")
		ctx, cancel := context.WithCancel(t.Context())
		var wg sync.WaitGroup
		for _, ctx := range []context.Context{t.Context(), ctx, ctx, t.Context(), ctx, t.Context()} {
			wg.Go(func() { get(ctx, guarded, page) })
			synctest.Wait()
		}
		time.Sleep(time.Second)
		cancel()
		wg.Wait()
		if wantGaps(t, site, page, delay, delay); len(cache.ledger.lines) != 0 {
			t.Error("an empty line is kept")
		}
	})
}

func TestRulesThatChangeDuringTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, cache, guarded := paced(t, Config{}, "")
		get(t.Context(), guarded, page)
		time.AfterFunc(time.Second, func() { cache.Preload(page, Outcome{Status: 200, Body: []byte("User-agent: *\nDisallow: /")}) })
		if _, refused := errors.AsType[*DisallowedError](get(t.Context(), guarded, page)); !refused {
			t.Error("the page was sent")
		}
	})
}

func TestWait(t *testing.T) {
	for _, throughGuard := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			site, cache, guarded := paced(t, Config{}, "")
			get(t.Context(), guarded, page)
			if !throughGuard {
				guarded = site
			}
			var wg sync.WaitGroup
			for range 30 {
				wg.Go(func() {
					if _, refused := cache.Wait(t.Context(), page+"private").(*DisallowedError); !refused {
						t.Error("a disallowed page had a turn")
					}
					if err := errors.Join(cache.Wait(t.Context(), page), get(within(t, time.Millisecond), guarded, page)); err != nil {
						t.Error(err)
					}
				})
			}
			wg.Wait()
			wantGaps(t, site, page, slices.Repeat([]time.Duration{delay}, 30)...)
		})
	}
}

func TestHugeDelayDoesNotOverflow(t *testing.T) {
	site := &web{handler: text(robots + "Crawl-delay: 99999999999999999999")}
	guarded := newCache(t, Config{Transport: site, MaxCrawlDelay: math.MaxInt64}).Transport(site)
	if first, second := get(t.Context(), guarded, page), get(within(t, time.Hour), guarded, page); first != nil || !errors.Is(second, context.DeadlineExceeded) {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestLedgerIsBounded(t *testing.T) {
	const limit = 100
	synctest.Test(t, func(t *testing.T) {
		site, cache, guarded := paced(t, Config{}, "")
		cache.ledger.limit = limit
		for i := range 2000 {
			url := fmt.Sprint("https://h", i%200, "/")
			if err := get(t.Context(), guarded, url); err != nil || len(cache.ledger.marks) > limit || slices.Min(append(site.gaps(url), delay)) < delay {
				t.Fatalf("request %d: got %v, %d marks, the gaps %v", i, err, len(cache.ledger.marks), site.gaps(url))
			}
		}
	})
	synctest.Test(t, func(t *testing.T) { // sites that ask for a day's rest do not stop the crawl for a day
		cache, start := newCache(t, Config{Transport: &fakeSite{status: 503, retryAfter: "86400"}}), time.Now()
		cache.ledger.limit = limit
		for i := range 3 * limit {
			cache.Get(t.Context(), fmt.Sprint("https://h", i))
			cache.Preload(fmt.Sprint("https://p", i), Outcome{Status: 503})
		}
		if len(cache.ledger.marks) > limit || cache.Stats().Fetches != 3*limit || time.Since(start) > time.Hour {
			t.Errorf("%d marks and %+v after %v", len(cache.ledger.marks), cache.Stats(), time.Since(start))
		}
	})
}
