package crawl

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
)

var (
	soakOrigins     = flag.Int("soak", 4000, "origins in TestSoak")
	loopbackOrigins = flag.Int("loopback", 0, "origins in TestSoakOnLoopback")
)

// openDescriptors counts the process's descriptors, where that is possible.
var openDescriptors = func() int { return 0 }

// A soak is a web of numbered sites, some of them faulty. Site n disallows /n and no
// other number, and what it sees of the crawler is checked as it arrives.
type soak struct {
	t     *testing.T
	delay time.Duration // the Crawl-delay
	sites []soakSite
	pages atomic.Int64
}

type soakSite struct {
	mu            sync.Mutex
	page, nextAsk time.Time // the last page, and the earliest polite fetch of robots.txt
	fetches       int
}

// The kinds of site, by number modulo soakKinds. The rest are healthy.
const (
	absent = iota
	down
	flaky
	hanging
	cutOff
	partial
	packed
	moved
	large
	soakKinds = 40
)

func soakNumber(host string) int {
	n, _ := strconv.Atoi(strings.TrimSuffix(host[1:], ".example"))
	return n
}

// sendPage stands for the network behind the Cache's transport.
func (s *soak) sendPage(r *http.Request) (*http.Response, error) {
	n := soakNumber(r.URL.Host)
	site := &s.sites[n]
	site.mu.Lock()
	defer site.mu.Unlock()
	if gap := time.Since(site.page); gap < s.delay && n%soakKinds != absent && s.delay >= time.Second { // real clocks blur a short one
		s.t.Errorf("%s: two pages within %v", r.URL.Host, gap)
	}
	site.page = time.Now()
	s.pages.Add(1)
	return &http.Response{StatusCode: 200, Body: http.NoBody}, nil
}

func (s *soak) serveRobots(w http.ResponseWriter, r *http.Request) {
	n := soakNumber(r.Host)
	site, kind := &s.sites[n], n%soakKinds
	site.mu.Lock()
	if r.URL.Path == robotsPath {
		if early := time.Until(site.nextAsk); early > 0 {
			s.t.Errorf("%s: robots.txt was fetched %v early", r.Host, early)
		}
		if site.fetches++; kind == flaky && site.fetches%2 == 0 {
			kind = down
		}
		site.nextAsk = time.Now().Add(map[int]time.Duration{absent: minGap, down: 2 * time.Minute, cutOff: firstBackOff, partial: firstBackOff}[kind])
		if kind >= packed && s.delay >= time.Second {
			site.nextAsk = time.Now().Add(s.delay)
		}
	}
	site.mu.Unlock()

	file := fmt.Sprintf("User-agent: *\nCrawl-delay: %v\nDisallow: /%d$\n", s.delay.Seconds(), n)
	switch kind {
	case absent:
		w.WriteHeader(http.StatusNotFound)
	case down:
		w.Header().Set("Retry-After", "120")
		w.WriteHeader(http.StatusServiceUnavailable)
	case hanging:
		<-r.Context().Done()
	case cutOff:
		w.Header().Set("Content-Encoding", "gzip")
		file = soakPacked[:20]
	case partial:
		w.WriteHeader(http.StatusPartialContent)
		file = "User-agent: *\n"
	case packed:
		w.Header().Set("Content-Encoding", "gzip, gzip")
		file = pack(file, "gzip", "gzip")
	case moved:
		if r.URL.Path == robotsPath {
			http.Redirect(w, r, "/moved", http.StatusFound)
			return
		}
	case large:
		file += "Disallow: /" + strings.Repeat("x", 2000)
	}
	io.WriteString(w, file)
}

var soakPacked = pack(robots, "gzip")

// visit asks for a page of site n, and checks the verdict.
func (s *soak) visit(ctx context.Context, guarded http.RoundTripper, n int, shut bool) {
	path := n + 1
	if shut {
		path = n
	}
	req, _ := http.NewRequestWithContext(ctx, "GET", fmt.Sprintf("http://h%d.example/%d", n, path), nil)
	_, err := guarded.RoundTrip(req)
	refused, _ := err.(*DisallowedError)
	unreachable, right := refused != nil && refused.Decision.Reason == robotsvm.ReasonUnreachable, err == nil
	switch kind := n % soakKinds; {
	case errors.Is(err, context.DeadlineExceeded):
		_, right = ctx.Deadline()
	case kind == absent:
	case kind == down || kind == hanging || kind == cutOff || kind == partial || kind == flaky && unreachable:
		right = unreachable
	case shut:
		right = refused != nil && refused.Decision.Line == 3
	}
	if !right {
		s.t.Errorf("%s: got %v", req.URL, err)
	}
}

// run makes rounds of a visit for each site, with a cache a tenth of the size needed.
func (s *soak) run(config Config, next *http.Transport, workers int) {
	const rounds, bytesASite = 5, 660
	t, origins := s.t, len(s.sites)
	config.MaxBytes, config.MaxCrawlDelay, config.MaxFetches = uint64(origins*bytesASite/10), time.Minute, workers/2
	cache := newCache(t, config)
	guarded := &transport{cache, roundTripper(s.sendPage), next}
	goroutines, descriptors, idle := runtime.NumGoroutine(), openDescriptors(), workload.LiveHeap()
	var heaps []float64
	for round := range rounds {
		var wg sync.WaitGroup
		for worker := range workers {
			wg.Go(func() {
				random := rand.New(rand.NewPCG(uint64(round), uint64(worker)))
				for i := worker; i < origins && !t.Failed(); i += workers {
					// Every site once, and a recent one again, by a caller that is often in a hurry.
					s.visit(t.Context(), guarded, (i*7919+round)%origins, random.IntN(2) == 0)
					ctx, cancel := context.WithTimeout(t.Context(), s.delay>>random.IntN(12)*2)
					s.visit(ctx, guarded, (max(i-random.IntN(origins/4), 0)*7919+round)%origins, random.IntN(2) == 0)
					cancel()
				}
			})
		}
		wg.Wait()
		time.Sleep(config.Timeout + 200*time.Millisecond)
		heaps = append(heaps, workload.LiveHeap()-idle)
		moreGoroutines, moreDescriptors := runtime.NumGoroutine()-goroutines, openDescriptors()-descriptors
		t.Logf("round %d: %.1f MB, %+d goroutines, %+d descriptors, %d marks, %d pages, %+v", round, heaps[round]/1e6, moreGoroutines, moreDescriptors, len(cache.ledger.marks), s.pages.Load(), cache.Stats())
		if moreGoroutines > 8 || moreDescriptors > 8 || cache.Stats().Bytes > config.MaxBytes {
			t.Error("something is not released")
		}
	}
	if s.pages.Load() < int64(origins) || cache.Stats().Evictions < uint64(4*origins) || heaps[rounds-1] > 1.2*heaps[1]+1e6 {
		t.Errorf("too few pages or evictions, or the heap grows: %.0f", heaps)
	}
}

// TestSoak runs on a fake clock, which makes the checks of politeness exact.
func TestSoak(t *testing.T) {
	origins := *soakOrigins
	synctest.Test(t, func(t *testing.T) {
		s := &soak{t: t, delay: 5 * time.Second, sites: make([]soakSite, origins)}
		s.run(Config{Timeout: 2 * time.Second, Transport: roundTripper((&web{handler: s.serveRobots}).serve)}, nil, origins/200)
	})
}

// TestSoakOnLoopback fetches through the default transport, from a proxy that answers for all sites.
func TestSoakOnLoopback(t *testing.T) {
	if *loopbackOrigins == 0 {
		t.Skip("it waits for real time-outs, and runs with -loopback N")
	}
	s := &soak{t: t, delay: 50 * time.Millisecond, sites: make([]soakSite, *loopbackOrigins)}
	s.run(Config{Timeout: 2 * time.Second}, proxyTo(t, s.serveRobots), 512)
}
