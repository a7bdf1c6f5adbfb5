package boltstore_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/robotsvm/robotsvm/crawl"
	"github.com/robotsvm/robotsvm/crawl/boltstore"
)

// A crawler that starts again does not fetch what is still fresh.
func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, "User-agent: *\nDisallow: /private\n")
	}))
	defer site.Close()
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	for range 2 {
		store, err := boltstore.Open(filepath.Join(dir, "robots.db"))
		if err != nil {
			log.Fatal(err)
		}
		cache, err := crawl.New(crawl.Config{Token: "ExampleBot", Store: store})
		if err != nil {
			log.Fatal(err)
		}
		allowed, err := cache.Allowed(context.Background(), site.URL+"/private")
		fmt.Println(allowed, err, "fetches:", cache.Stats().Fetches)
		cache.Close()
		store.Close()
	}
	// Output:
	// false <nil> fetches: 1
	// false <nil> fetches: 0
}
