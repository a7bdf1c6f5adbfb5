package crawl_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/robotsvm/robotsvm/crawl"
)

func ExampleCache_Transport() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: *\nDisallow: /private\n")
	}))
	defer site.Close()

	cache, err := crawl.New(crawl.Config{Policy: crawl.Policy{Token: "ExampleBot"}, UserAgent: "ExampleBot/1.0"})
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
