package crawl_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/crawl"
)

func ExampleCache_Transport() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: *\nDisallow: /private\n")
	}))
	defer site.Close()

	cache, err := crawl.New(crawl.Config{Token: "ExampleBot", UserAgent: "ExampleBot/1.0"})
	if err != nil {
		log.Fatal(err)
	}
	client := &http.Client{Transport: cache.Transport(nil)}
	_, err = client.Get(site.URL + "/private/diary")
	if refused, ok := errors.AsType[*crawl.DisallowedError](err); ok {
		fmt.Println(refused)
	}
	// Output: disallowed by robots.txt line 2: "Disallow: /private"
}

func ExamplePolicy_Interpret() {
	policy := crawl.Policy{Token: "ExampleBot"}
	for _, status := range []int{404, 503} {
		result, err := policy.Interpret(crawl.Outcome{Status: status}, crawl.Result{})
		if err != nil {
			log.Fatal(err)
		}
		d := result.Rules.Decide("/page")
		fmt.Println(status, d.Allowed, d.Reason)
	}
	// Output:
	// 404 true unavailable
	// 503 false unreachable
}

// A scheduler sorts its URLs without ever waiting for the network.
func ExampleCache_Peek() {
	cache, err := crawl.New(crawl.Config{Token: "ExampleBot"})
	if err != nil {
		log.Fatal(err)
	}
	defer cache.Close()
	cache.Preload("https://up.example", crawl.Outcome{Status: 200, Body: []byte("User-agent: *\nDisallow: /private\nSitemap: /map.xml")})
	cache.Preload("https://down.example", crawl.Outcome{Status: 503})

	for _, url := range []string{"https://up.example/a", "https://up.example/a/../private", "https://down.example/", "https://new.example/"} {
		result, known := cache.Peek(url)
		switch d := result.Decide(url); {
		case !known:
			fmt.Println("hand to a worker that calls Get:", url)
		case d.Allowed:
			fmt.Println("queue:", url, "and", result.Sitemaps())
		case d.Reason == robotsvm.ReasonUnreachable:
			fmt.Println("put off for", result.Expires.Sub(result.Fetched), url)
		default:
			fmt.Println("drop:", url)
		}
	}
	// Output:
	// queue: https://up.example/a and [https://up.example/map.xml]
	// drop: https://up.example/a/../private
	// put off for 1m0s https://down.example/
	// hand to a worker that calls Get: https://new.example/
}

func ExampleCache_Wait() {
	cache, err := crawl.New(crawl.Config{Token: "ExampleBot", MaxCrawlDelay: time.Hour})
	if err != nil {
		log.Fatal(err)
	}
	cache.Preload("https://example.com", crawl.Outcome{Status: 200, Body: []byte("User-agent: *\nCrawl-delay: 600")})
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	fmt.Println(cache.Wait(ctx, "https://example.com/first"))
	if turn, ok := errors.AsType[*crawl.TurnError](cache.Wait(ctx, "https://example.com/second")); ok {
		fmt.Println("come back in", time.Until(turn.RetryAt).Round(time.Minute))
	}
	// Output:
	// <nil>
	// come back in 10m0s
}
