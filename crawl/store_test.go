package crawl

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robotsvm/robotsvm"
)

// A fakeStore is a Store in memory, whose every call first runs trouble.
type fakeStore struct {
	trouble func(ctx context.Context, method string) error

	mu     sync.Mutex
	values map[string][]byte
	claims map[string]time.Time
}

func newFakeStore() *fakeStore {
	return &fakeStore{values: map[string][]byte{}, claims: map[string]time.Time{}, trouble: func(context.Context, string) error { return nil }}
}

func (s *fakeStore) do(ctx context.Context, method string, f func()) error {
	err := s.trouble(ctx, method)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		f()
	}
	return err
}

func (s *fakeStore) Get(ctx context.Context, key string) (value []byte, err error) {
	err = s.do(ctx, "Get", func() { value = s.values[key] })
	return value, err
}

func (s *fakeStore) Put(ctx context.Context, key string, value []byte, _ time.Duration) error {
	return s.do(ctx, "Put", func() { s.values[key] = value })
}

func (s *fakeStore) Claim(ctx context.Context, key string, lease time.Duration) (claimed bool, err error) {
	err = s.do(ctx, "Claim", func() {
		if claimed = !time.Now().Before(s.claims[key]); claimed {
			s.claims[key] = time.Now().Add(lease)
		}
	})
	return claimed, err
}

func (s *fakeStore) Release(ctx context.Context, key string) error {
	return s.do(ctx, "Release", func() { delete(s.claims, key) })
}

const pageKey = "https://example.com"

// TestStoreRemembers takes each step with a new Cache, or with one whose memory is lost or kept.
func TestStoreRemembers(t *testing.T) {
	for _, mode := range []string{"restart", "evict", "keep"} {
		synctest.Test(t, func(t *testing.T) {
			var status int
			site := &web{handler: func(w http.ResponseWriter, r *http.Request) {
				if status == 304 && r.Header.Get("If-None-Match") != "v1" {
					t.Errorf("%s: the validator is lost", mode)
				}
				w.Header().Set("ETag", "v1")
				w.Header().Set("Location", robotsPath)
				w.WriteHeader(status)
				io.WriteString(w, robots+"Sitemap: /map.xml\nAllow: /private")
			}}
			config := Config{MaxSize: len(robots) + 30, Transport: site, Store: newFakeStore()}
			cache := newCache(t, config)
			for i, step := range []struct {
				status int
				want   robotsvm.Reason
				stale  bool
				lasts  time.Duration
			}{
				{503, robotsvm.ReasonUnreachable, false, time.Minute},
				{200, robotsvm.ReasonRule, false, MaxTTL},
				{304, robotsvm.ReasonRule, false, MaxTTL},
				{503, robotsvm.ReasonRule, true, time.Minute},
				{503, robotsvm.ReasonRule, true, 2 * time.Minute},
				{304, robotsvm.ReasonRule, false, MaxTTL},
				{302, robotsvm.ReasonUnavailable, false, MaxTTL},
				{503, robotsvm.ReasonUnreachable, false, time.Minute},
			} {
				status = step.status
				for _, fetches := range []uint64{1, 0} {
					if mode == "restart" {
						cache = newCache(t, config)
					} else if mode == "evict" {
						evict(cache)
					}
					before, fromFile := cache.Stats().Fetches, step.want == robotsvm.ReasonRule
					r, err := cache.Get(t.Context(), page)
					if d := r.Decide("/private"); err != nil || d.Reason != step.want || d.Allowed != (step.status == 302) || r.Stale != step.stale || r.Truncated != fromFile ||
						(len(r.Sitemaps()) == 1) != fromFile || time.Until(r.Expires) != step.lasts || cache.Stats().Fetches-before != fetches {
						t.Fatalf("%s, step %d: got %+v, %v, %+v", mode, i, r, err, cache.Stats())
					}
				}
				time.Sleep(step.lasts)
			}
		})
	}
}

func TestStoreServesOtherCrawlers(t *testing.T) {
	store := newFakeStore()
	newCache(t, Config{Store: store}).Preload(page, Outcome{Status: 200, Body: []byte(robots + "User-agent: Other\nDisallow: /other")})
	other, _ := New(Config{Token: "Other", Dialect: robotsvm.Google, Store: store, Transport: &fakeSite{status: 404}})
	if d, err := other.Decide(t.Context(), page+"other"); d.Line != 4 || err != nil {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestOlderPreloadLeavesTheRecord(t *testing.T) {
	config := Config{Store: newFakeStore(), Transport: &fakeSite{status: 404}}
	newCache(t, config).Preload(page, Outcome{Status: 200, Body: []byte(robots)})
	newCache(t, config).Preload(page, Outcome{Status: 404, Time: time.Now().Add(-time.Hour)})
	if d, _ := newCache(t, config).Decide(t.Context(), page+"private"); d.Line != 2 {
		t.Errorf("got %+v", d)
	}
}

func TestFastClockDoesNotOutrankALaterAnswer(t *testing.T) {
	store := newFakeStore()
	store.values[pageKey] = (&record{Key: pageKey, Status: 404, Fetched: time.Now().Add(maxClockSkew / 2)}).encode()
	cache := newCache(t, Config{Store: store})
	cache.Get(t.Context(), page)
	time.Sleep(time.Millisecond)
	cache.Preload(page, Outcome{Status: 200, Body: []byte(robots)})
	if d, _ := cache.Decide(t.Context(), page+"private"); d.Line != 2 {
		t.Errorf("got %+v", d)
	}
}

func TestCachesShareFetchesAndRefreshes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &web{handler: func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) }}
		config := Config{Store: newFakeStore(), Transport: site, TTL: time.Hour, MaxFetches: 2}
		var wg sync.WaitGroup
		for range 4 {
			cache := newCache(t, config)
			wg.Go(func() {
				for i := range 180 {
					start := time.Now()
					if _, err := cache.Get(t.Context(), page); err != nil || i > 0 && time.Since(start) > 0 {
						t.Errorf("minute %d: got %v after %v", i, err, time.Since(start))
					}
					time.Sleep(time.Minute)
				}
			})
		}
		if wg.Wait(); len(site.times(page+"robots.txt")) != 4 {
			t.Errorf("fetches at %v", site.times(page+"robots.txt"))
		}
	})
}

func TestStoreInTrouble(t *testing.T) {
	for name, trouble := range map[string]func(context.Context) error{
		"down":   func(context.Context) error { return io.EOF },
		"slow":   func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
		"deaf":   func(context.Context) error { time.Sleep(time.Hour); return io.EOF },
		"panics": func(context.Context) error { panic("boom") },
	} {
		for _, broken := range []string{"Get", "Claim", "Put", "Release"} {
			synctest.Test(t, func(t *testing.T) {
				var log faultLog
				store, start := newFakeStore(), time.Now()
				store.trouble = func(ctx context.Context, method string) error {
					if method == broken {
						return trouble(ctx)
					}
					return nil
				}
				cache := newCache(t, Config{Store: store, Transport: &fakeSite{status: 200, body: robots}, OnError: log.add})
				d, err := cache.Decide(t.Context(), page+"private")
				if faults := log.take(); d.Line != 2 || err != nil || !strings.HasPrefix(faults, pageKey+": the Store's "+broken) || time.Since(start) > storeTimeout {
					t.Errorf("%s %s: got %+v, %v and %q after %v", broken, name, d, err, faults, time.Since(start))
				}
				time.Sleep(2 * time.Hour)
			})
		}
	}
}

func TestDeafStoreHoldsFewGoroutines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		store := newFakeStore()
		store.trouble = func(context.Context, string) error { calls.Add(1); <-t.Context().Done(); return io.EOF }
		cache := newCache(t, Config{Store: store, Transport: &fakeSite{status: 404}, OnError: func(string, error) {}})
		for i := range 2 * maxStuckCalls {
			cache.Get(t.Context(), fmt.Sprint("https://h", i))
		}
		if calls.Load() != maxStuckCalls || cache.Stats().Origins != 2*maxStuckCalls {
			t.Errorf("%d calls, %+v", calls.Load(), cache.Stats())
		}
	})
}

func TestUnreadRecordIsNotReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newFakeStore()
		config := Config{Store: store, Transport: &fakeSite{status: 503}, OnError: func(string, error) {}}
		newCache(t, config).Preload(page, Outcome{Status: 200, Body: []byte(robots), Time: time.Now().Add(-2 * MaxTTL)})
		healthy := store.trouble
		store.trouble = func(_ context.Context, method string) error { return map[string]error{"Get": io.EOF}[method] }
		newCache(t, config).Get(t.Context(), page)
		store.trouble = healthy
		if r, _ := newCache(t, config).Get(t.Context(), page); !r.Stale {
			t.Errorf("the last good copy is lost: %+v", r)
		}
	})
}

func TestEmptiedStoreGetsTheTextAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newFakeStore()
		config := Config{Store: store, Transport: &web{handler: func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Unix(9e8, 0), strings.NewReader(robots))
		}}}
		cache := newCache(t, config)
		cache.Get(t.Context(), page)
		clear(store.values)
		time.Sleep(MaxTTL)
		cache.Get(t.Context(), page)
		config.Transport = &fakeSite{status: 404}
		if d, _ := newCache(t, config).Decide(t.Context(), page+"private"); d.Line != 2 {
			t.Errorf("got %+v", d)
		}
	})
}

func TestDamagedRecords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		now := time.Now()
		open := (&record{Key: pageKey, Status: 200, Fetched: now, body: []byte("User-agent: *\nAllow: /\n")}).encode()
		values := [][]byte{append(slices.Clone(open), '\n')}
		for i := range open {
			flipped := slices.Clone(open)
			flipped[i] ^= 1
			values = append(values, open[:i], flipped)
		}
		for _, r := range []record{
			{Key: "https://other.example", Status: 404, Fetched: now},
			{Key: pageKey, Status: 404, Fetched: now.Add(time.Hour)},
			{Key: pageKey, Status: 304, Fetched: now},
			{Key: pageKey, Fetched: now},
			{Key: pageKey, backOff: backOff{1, now, now.Add(2 * MaxTTL)}},
			{Key: pageKey, backOff: backOff{1, now.Add(time.Hour), now.Add(2 * time.Hour)}},
			{Key: pageKey, backOff: backOff{-1, time.Time{}, time.Time{}}},
			{Key: pageKey, backOff: backOff{0, now, now.Add(time.Hour)}},
		} {
			values = append(values, r.encode())
		}
		for _, value := range values {
			var log faultLog
			store := newFakeStore()
			store.values[pageKey] = value
			for _, want := range []int{1, 0} { // the fetch mends it
				cache := newCache(t, Config{Store: store, Transport: &fakeSite{status: 200, body: robots}, OnError: log.add})
				d, err := cache.Decide(t.Context(), page+"private")
				if faults := log.take(); d.Line != 2 || err != nil || strings.Count(faults, "damaged") != want || cache.Stats().Fetches != uint64(want) {
					t.Fatalf("%q: got %+v, %v, %q, %+v", value, d, err, faults, cache.Stats())
				}
			}
		}
	})
}

func TestNewerRecordIsRefusedAndKept(t *testing.T) {
	const newer = "robotsvm 2 in another layout"
	var log faultLog
	store := newFakeStore()
	store.values[pageKey] = []byte(newer)
	d, _ := newCache(t, Config{Store: store, Transport: &fakeSite{status: 200, body: robots}, OnError: log.add}).Decide(t.Context(), page+"private")
	if faults := log.take(); d.Line != 2 || !strings.Contains(faults, "newer release") || string(store.values[pageKey]) != newer {
		t.Errorf("got %+v and %q", d, faults)
	}
}

// TestRecordOfVersion1 must pass in every release.
func TestRecordOfVersion1(t *testing.T) {
	value, err := os.ReadFile("testdata/record-1")
	if err != nil {
		t.Fatal(err)
	}
	day := func(n int) time.Time { return time.Date(2020, 1, n, 0, 0, 0, 0, time.UTC) }
	want := &record{
		Key: pageKey, Status: 200, Fetched: day(1), Truncated: true, body: []byte("User-agent: *\r\nDisallow: /priv\xe9\nAll"),
		source: source{"https://www.example.com/robots.txt", `"v1"`, "Tue, 31 Dec 2019 00:00:00 GMT"}, backOff: backOff{3, day(2), day(3)},
	}
	if got, err := decodeRecord(value, pageKey, day(9)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// FuzzRecord checks that any fields and text, under a right checksum, are refused or give a result within the limits.
func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"key":"k","status":200,"fetched":"2020-01-01T00:00:00Z","failures":1,"failed":"2020-01-02T00:00:00Z","retry":"2020-01-03T00:00:00Z"}` + "\n" + robots))
	f.Fuzz(func(t *testing.T, rest []byte) {
		now := time.Now()
		r, err := decodeRecord(append(fmt.Appendf(nil, recordHead, recordVersion, crc32.ChecksumIEEE(rest)), rest...), "k", now)
		if err != nil {
			return
		}
		answer, _ := Policy{Token: "a"}.Interpret(r.outcome(), Result{})
		if result := (history{answer, r.backOff}).result(MaxTTL); result.Expires.After(now.Add(MaxTTL+maxClockSkew)) || r.next(Outcome{}).Retry.IsZero() {
			t.Fatalf("%q gives %+v", rest, result)
		}
	})
}

func TestClaims(t *testing.T) {
	for name, c := range map[string]struct{ held, want time.Duration }{
		"its holder died": {10 * time.Second, 10 * time.Second}, "it never ends": {forever, 30*time.Second + 2*storeTimeout},
	} {
		synctest.Test(t, func(t *testing.T) {
			store, start := newFakeStore(), time.Now()
			store.Claim(t.Context(), pageKey, c.held)
			cache := newCache(t, Config{Store: store, MaxFetches: 1, Transport: &fakeSite{status: 200, body: robots}})
			time.AfterFunc(time.Second, func() {
				if _, err := cache.Get(within(t, time.Millisecond), "https://other.example"); err != nil {
					t.Errorf("%s: the wait holds a slot: %v", name, err)
				}
			})
			d, err := cache.Decide(t.Context(), page+"private")
			if late := time.Since(start) - c.want; d.Line != 2 || err != nil || late < 0 || late > maxPause {
				t.Errorf("%s: got %+v, %v after %v", name, d, err, time.Since(start))
			}
		})
	}
	synctest.Test(t, func(t *testing.T) {
		store := newFakeStore()
		cache := newCache(t, Config{Store: store, Transport: &web{handler: tarpit}})
		cache.Get(within(t, time.Second), page)
		if cache.Close(); len(store.claims) != 0 || len(store.values) != 0 {
			t.Errorf("Close left %v and %q", store.claims, store.values)
		}
	})
}
