package crawl

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// serving returns a transport that answers every request with *body.
func serving(body *[]byte) http.RoundTripper {
	return roundTripper(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: 200, Body: io.NopCloser(bytes.NewReader(*body))}, nil
	})
}

// BenchmarkCachedVerdict times, in turn within each iteration, a shuffled stream
// of whole URLs through bare rules, the Cache, its Peek and its
// transport. It reports the medians of nanoseconds a URL, and of two ratios.
func BenchmarkCachedVerdict(b *testing.B) {
	type query struct {
		url     string
		rules   *robotsvm.Rules
		request *http.Request
	}
	var (
		body   []byte
		stream []query
		ctx    = b.Context()
		cache  = newCache(b, Config{Transport: serving(&body)})
	)
	for _, h := range workload.Hosts(b) {
		body = h.Robots
		for _, url := range h.URLs {
			result, err := cache.Get(ctx, url)
			request, requestErr := http.NewRequest("GET", url, nil)
			if err == nil && requestErr == nil {
				stream = append(stream, query{url, result.Rules, request})
			}
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(stream), func(i, j int) { stream[i], stream[j] = stream[j], stream[i] })
	guard := cache.Transport(roundTripper(func(*http.Request) (*http.Response, error) { return nil, nil }))

	samples := map[string][]float64{}
	measure := func(name string, goroutines int, f func(*query)) float64 {
		runtime.GC()
		for i := range stream {
			f(&stream[i]) // so that no measure starts from the caches of the one before
		}
		start := time.Now()
		var wg sync.WaitGroup
		for range goroutines {
			wg.Go(func() {
				for i := range stream {
					f(&stream[i])
				}
			})
		}
		wg.Wait()
		ns := float64(time.Since(start)) / float64(goroutines*len(stream))
		samples[name] = append(samples[name], ns)
		return ns
	}
	for b.Loop() {
		measure("transport-ns", 1, func(q *query) { guard.RoundTrip(q.request) })
		match := measure("match-ns", 1, func(q *query) { q.rules.Allowed(q.url) })
		measure("peek-ns", 1, func(q *query) { result, _ := cache.Peek(q.url); result.Decide(q.url) })
		one := measure("cache-ns", 1, func(q *query) { cache.Allowed(ctx, q.url) })
		two := measure("two-goroutines-ns", 2, func(q *query) { cache.Allowed(ctx, q.url) })
		samples["matches"] = append(samples["matches"], one/match)
		samples["speedup-on-two"] = append(samples["speedup-on-two"], one/two)
	}
	for name, values := range samples {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], name)
	}
}

// BenchmarkMillionOrigins fills a cache and times a full collection. Run it with -benchtime 1x.
func BenchmarkMillionOrigins(b *testing.B) {
	const origins = 1_000_000
	var body []byte
	hosts, cache := workload.Hosts(b), newCache(b, Config{Transport: serving(&body), MaxBytes: 8 << 30})
	before := workload.LiveHeap()
	for i := range origins {
		body = hosts[i%len(hosts)].Robots
		cache.Get(b.Context(), fmt.Sprintf("https://www.%07d.example", i))
	}
	stats, heap := cache.Stats(), workload.LiveHeap()-before
	for b.Loop() {
		runtime.GC()
	}
	runtime.KeepAlive(cache)
	b.ReportMetric(heap/origins, "B/origin")
	b.ReportMetric(float64(stats.Bytes)/origins, "counted-B/origin")
}
