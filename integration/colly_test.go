package integration

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/robotsvm/robotsvm/crawl"
)

// guarded returns a collector that obeys robots.txt through robotsvm, as docs/crawl.md has it.
func guarded(pageTimeout time.Duration, options ...colly.CollectorOption) *colly.Collector {
	cache, err := crawl.New(crawl.Config{Token: "ExampleBot", MaxCrawlDelay: 30 * time.Second, PageTimeout: pageTimeout})
	if err != nil {
		log.Fatal(err)
	}
	collector := colly.NewCollector(append(options, colly.UserAgent("ExampleBot"))...) // its own check is off by default
	collector.WithTransport(cache.Transport(nil))
	collector.SetRequestTimeout(0)
	return collector
}

// TestCollyLosesNoPage crawls a site whose Crawl-delay is above the time-out. Every
// tenth link is a redirect, whose second hop needs a turn too.
func TestCollyLosesNoPage(t *testing.T) {
	const delay, timeout, links = 400 * time.Millisecond, 300 * time.Millisecond, 30
	for name, async := range map[string]bool{"in turn": false, "async": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var (
				mu       sync.Mutex
				requests []time.Time
				pages    atomic.Int32
				start    = time.Now()
			)
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/robots.txt" {
					fmt.Fprintf(w, "User-agent: *\nDisallow: /private\nCrawl-delay: %v\n", delay.Seconds())
					return
				}
				mu.Lock()
				requests = append(requests, time.Now())
				mu.Unlock()
				switch {
				case r.URL.Path == "/":
					io.WriteString(w, `<html><a href="/private">`)
					for i := range links {
						fmt.Fprintf(w, `<a href="/%d">`, i)
					}
				case r.URL.Path == "/private":
					t.Error("a disallowed page was fetched")
				case strings.HasSuffix(r.URL.Path, "9"):
					http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
				}
			}))
			defer site.Close()

			collector := guarded(timeout, colly.Async(async))
			collector.OnHTML("a", func(a *colly.HTMLElement) { a.Request.Visit(a.Attr("href")) })
			collector.OnResponse(func(*colly.Response) { pages.Add(1) })
			collector.Visit(site.URL + "/")
			if collector.Wait(); pages.Load() != 1+links {
				t.Errorf("%d pages", pages.Load())
			}
			for i, at := range requests { // a late request would blur the gaps, but cannot bring one forward
				if at.Sub(start) < time.Duration(i)*delay {
					t.Errorf("request %d came after %v", i, at.Sub(start))
				}
			}
		})
	}
}

// In three cases colly's own check fetches a page that it must not.
func Example_colly() {
	for _, c := range []struct {
		name, visit, forbidden string
		robotsStatus           int
	}{
		{"robots.txt answers 503", "/private", "/private", 503},
		{"a redirect to a disallowed path", "/moved", "/private", 200},
		{"a rule on the query's order", "/list?sort=up&page=2", "/list", 200},
	} {
		var fetched atomic.Bool
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/robots.txt":
				w.WriteHeader(c.robotsStatus)
				io.WriteString(w, "User-agent: *\nDisallow: /private\nDisallow: /list?sort=\n")
			case "/moved":
				http.Redirect(w, r, "/private", http.StatusFound)
			case c.forbidden:
				fetched.Store(true)
			}
		}))
		own := colly.NewCollector(colly.UserAgent("ExampleBot"))
		own.IgnoreRobotsTxt = false
		own.Visit(site.URL + c.visit)
		fmt.Printf("%s: colly fetched it: %v\n", c.name, fetched.Swap(false))

		ours := guarded(10 * time.Second)
		ours.Visit(site.URL + c.visit)
		fmt.Printf("  with robotsvm: %v; another page is fetched: %v\n", fetched.Load(), ours.Visit(site.URL+"/open") == nil)
		site.Close()
	}
	// Output:
	// robots.txt answers 503: colly fetched it: true
	//   with robotsvm: false; another page is fetched: false
	// a redirect to a disallowed path: colly fetched it: true
	//   with robotsvm: false; another page is fetched: true
	// a rule on the query's order: colly fetched it: true
	//   with robotsvm: false; another page is fetched: true
}
