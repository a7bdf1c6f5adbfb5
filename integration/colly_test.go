package integration

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/gocolly/colly/v2"

	"github.com/robotsvm/robotsvm/crawl"
)

// guarded returns a collector that obeys robots.txt through robotsvm.
func guarded() *colly.Collector {
	cache, err := crawl.New(crawl.Config{Policy: crawl.Policy{Token: "ExampleBot"}})
	if err != nil {
		log.Fatal(err)
	}
	c := colly.NewCollector(colly.UserAgent("ExampleBot")) // its own check is off by default
	c.WithTransport(cache.Transport(nil))
	return c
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

		ours := guarded()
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
