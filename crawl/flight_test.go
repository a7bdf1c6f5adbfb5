package crawl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestThousandGoroutines(t *testing.T) {
	var requests atomic.Int32
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		time.Sleep(20 * time.Millisecond)
		io.WriteString(w, robots)
	})
	cache := newCache(t, Config{})
	var wg sync.WaitGroup
	for range 1000 {
		wg.Go(func() {
			if d, err := cache.Decide(t.Context(), url+"/private"); d.Line != 2 || err != nil {
				t.Errorf("got %+v, %v", d, err)
			}
		})
	}
	wg.Wait()
	if requests.Load() != 1 || cache.Stats().Fetches != 1 {
		t.Errorf("%d requests, %+v", requests.Load(), cache.Stats())
	}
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

// tarpit answers for healthy.example, and for no other host.
func tarpit(w http.ResponseWriter, r *http.Request) {
	if r.Host != "healthy.example" {
		<-r.Context().Done()
	}
}

func TestFetchesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, before := newCache(t, Config{Transport: &web{handler: tarpit}}), runtime.NumGoroutine()
		for i := range 3000 {
			if _, err := cache.Allowed(within(t, time.Millisecond), fmt.Sprint("https://h", i)); !errors.Is(err, context.DeadlineExceeded) {
				t.Fatal(err)
			}
		}
		synctest.Wait()
		if n := runtime.NumGoroutine() - before; n > 512+8 || cache.Stats().Fetches != 512 {
			t.Errorf("%d goroutines, %+v", n, cache.Stats())
		}
		// The time in the queue is not held against a site.
		if ok, err := cache.Allowed(t.Context(), "https://healthy.example"); !ok || err != nil {
			t.Errorf("got %v, %v", ok, err)
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		if s := cache.Stats(); s.Fetches != 513 || s.Origins != 513 || len(cache.flights.byKey) != 0 {
			t.Errorf("fetches that nobody waited for were made: %+v", s)
		}
	})
}

func TestCallersComeAndGo(t *testing.T) {
	cache := newCache(t, Config{MaxFetches: 1, Transport: &fakeSite{status: 200, delay: 50 * time.Microsecond}})
	var wg sync.WaitGroup
	for g := range 16 {
		wg.Go(func() {
			for i := range 300 {
				url := fmt.Sprint("https://h", i*4+g%4)
				cache.Allowed(within(t, time.Duration(i%50)*time.Microsecond), url)
				if ok, err := cache.Allowed(t.Context(), url); !ok || err != nil {
					t.Errorf("got %v, %v", ok, err)
				}
			}
		})
	}
	if wg.Wait(); cache.Stats().Fetches != 1200 {
		t.Errorf("got %+v", cache.Stats())
	}
}

func TestOnFetchMayUseTheCache(t *testing.T) {
	for _, ttl := range []time.Duration{1, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			var cache *Cache
			var seen atomic.Int32
			cache = newCache(t, Config{TTL: ttl, MaxFetches: 1, Transport: &fakeSite{status: 200, body: robots}, OnFetch: func(origin string, o Outcome) {
				time.Sleep(time.Second)
				for _, site := range []string{origin, "https://a.example", "https://b.example"} {
					if d, err := cache.Decide(t.Context(), site+"/private"); d.Line != 2 || err != nil || o.URL != origin+robotsPath {
						t.Errorf("in OnFetch: got %+v, %v", d, err)
					}
				}
				if seen.Add(1) == 2 {
					cache.Close()
				}
			}})
			if cache.Get(t.Context(), "https://a.example"); seen.Load() != 2 {
				t.Errorf("the caller went on after %d calls of OnFetch", seen.Load())
			}
		})
	}
}

func TestPanics(t *testing.T) {
	var log faultLog
	site := &fakeSite{status: 200, body: robots}
	for _, quit := range []func(){func() { panic("boom") }, runtime.Goexit} {
		cache := newCache(t, Config{Transport: site, OnFetch: func(string, Outcome) { quit() }, OnError: func(origin string, err error) { log.add(origin, err); quit() }})
		if d, err := cache.Decide(t.Context(), "https://example.com/private"); d.Line != 2 || err != nil {
			t.Errorf("in OnFetch: got %+v, %v", d, err)
		}
		cache = newCache(t, Config{MaxFetches: 1, Transport: roundTripper(func(*http.Request) (*http.Response, error) { quit(); return nil, nil })})
		for range 2 {
			if ok, err := cache.Allowed(t.Context(), "https://example.com/"); ok || err == nil || cache.Stats().Origins != 0 {
				t.Errorf("in Transport: got %v, %v", ok, err)
			}
		}
	}
	if got := log.take(); !strings.HasPrefix(got, "https://example.com: OnFetch: panic: boom\n") || !strings.Contains(got, "flight_test.go") {
		t.Errorf("OnError got %q", got)
	}
}

func TestClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newCache(t, Config{MaxFetches: 2, MaxCrawlDelay: time.Hour, Transport: &web{handler: tarpit}})
		cache.Preload(page, Outcome{Status: 200, Body: []byte(robots + "Crawl-delay: 5")})
		cache.Wait(t.Context(), page)
		var wg sync.WaitGroup
		for _, url := range []string{page, page, "https://a/", "https://b/", "https://c/"} {
			wg.Go(func() {
				if err := cache.Wait(t.Context(), url); err != ErrClosed {
					t.Errorf("%s: got %v", url, err)
				}
			})
		}
		synctest.Wait()
		start := time.Now()
		cache.Close()
		wg.Wait()
		_, err := cache.Get(t.Context(), "https://healthy.example")
		if ok, _ := cache.Allowed(t.Context(), page); !ok || err != ErrClosed || cache.Preload(page, Outcome{}) != ErrClosed ||
			time.Since(start) != 0 || cache.Stats().Origins != 1 || cache.Stats().Fetches != 2 {
			t.Errorf("after Close: got %v, %v, %+v", ok, err, cache.Stats())
		}
	})
}

func TestBusyOriginIsRefreshedEarly(t *testing.T) {
	for _, ttl := range []time.Duration{10 * time.Second, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			var fetches atomic.Int32
			site := &web{handler: func(w http.ResponseWriter, r *http.Request) {
				if time.Sleep(2 * time.Second); fetches.Add(1) == 4 && ttl == time.Hour {
					w.WriteHeader(503) // the copy is still fresh, so the retry too is made without a caller
				}
				io.WriteString(w, robots)
			}}
			cache := newCache(t, Config{TTL: ttl, Transport: site})
			cache.Get(t.Context(), "https://idle.example")
			cache.Get(t.Context(), page)
			for end := time.Now().Add(5 * ttl); time.Now().Before(end); time.Sleep(time.Second) {
				if r, err := cache.Get(within(t, 1), page); err != nil || !r.FromFile || time.Since(r.Fetched) >= ttl {
					t.Fatalf("got %+v, %v", r, err)
				}
			}
			cache.Close()
			if n := len(site.times(page + "robots.txt")); n < 6 || n > 9 || len(site.times("https://idle.example/robots.txt")) != 1 {
				t.Errorf("with a TTL of %v: %d fetches", ttl, n)
			}
		})
	}
}

func TestEarlyRefreshesLeaveRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newCache(t, Config{MaxFetches: 4, Transport: &web{handler: tarpit}})
		for i := range 300 {
			if url := fmt.Sprint("https://h", i/3); i%3 == 0 {
				cache.Preload(url, Outcome{Status: 404, Time: time.Now().Add(-23 * time.Hour)})
			} else {
				cache.Get(t.Context(), url)
			}
		}
		synctest.Wait()
		if ok, err := cache.Allowed(within(t, time.Second), "https://healthy.example"); !ok || err != nil || cache.Stats().Fetches != 3 {
			t.Errorf("got %v, %v, %+v", ok, err, cache.Stats())
		}
	})
}

func TestEarlyRefreshAfterOurOwnFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log faultLog
		cache := newCache(t, Config{OnError: log.add, Transport: roundTripper(func(*http.Request) (*http.Response, error) { return nil, syscall.EMFILE })})
		cache.Preload(page, Outcome{Status: 404, Time: time.Now().Add(-23 * time.Hour)})
		for range 300 {
			if ok, err := cache.Allowed(t.Context(), page); !ok || err != nil {
				t.Fatalf("got %v, %v", ok, err)
			}
			time.Sleep(10 * time.Millisecond)
		}
		if faults := log.take(); cache.Stats().Fetches != 3 || strings.Count(faults, syscall.EMFILE.Error()) != 3 {
			t.Errorf("in three seconds: %+v, %q", cache.Stats(), faults)
		}
	})
}

func TestEarlyRefreshKeepsToTheBackOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &web{handler: status(503)}
		cache := newCache(t, Config{Transport: site, Store: newFakeStore()})
		cache.Preload(page, Outcome{Status: 200, Time: time.Now().Add(-23 * time.Hour)})
		for range 500 {
			cache.Get(t.Context(), page)
			time.Sleep(time.Second)
			cache.ledger.mu.Lock()
			clear(cache.ledger.marks) // the entry alone must see to it
			cache.ledger.mu.Unlock()
		}
		wantGaps(t, site, page+"robots.txt", time.Minute, 2*time.Minute, 4*time.Minute)
	})
}

func TestOneWaiterLeavesAQueuedFetch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &web{handler: func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) }}
		cache := newCache(t, Config{MaxFetches: 1, Transport: site})
		for _, url := range []string{"https://first.example", page, "https://last.example"} {
			go cache.Get(t.Context(), url)
			synctest.Wait()
		}
		cache.Get(within(t, time.Millisecond), page)
		if time.Sleep(time.Minute); !site.times(page + "robots.txt")[0].Before(site.times("https://last.example/robots.txt")[0]) {
			t.Error("the other waiter lost its place")
		}
	})
}

func TestFaultsAreLoggedByDefault(t *testing.T) {
	var out strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&out)
	store := newFakeStore()
	store.values[pageKey] = []byte("rubbish")
	cache, _ := New(Config{Token: "a", Store: store})
	if cache.Preload(page, Outcome{Status: 404}); !strings.Contains(out.String(), pageKey) || !strings.Contains(out.String(), "checksum") {
		t.Errorf("got %q", &out)
	}
}
