//go:build !race

package crawl

import "testing"

func TestCachedVerdictAllocatesNothing(t *testing.T) {
	cache := newCache(t, Config{Transport: &fakeSite{status: 200, body: robots}})
	for _, url := range []string{
		"https://example.com/%70rivate", "https://Example.com.:443?a", "http://[::1]:8080/", "https://example.com/a/../Café_(old)#b",
	} {
		n := testing.AllocsPerRun(1000, func() {
			cache.Allowed(t.Context(), url)
			cache.Decide(t.Context(), url)
			result, _ := cache.Peek(url)
			result.Decide(url)
		})
		if n != 0 {
			t.Errorf("%s: %v allocations", url, n)
		}
	}
}
