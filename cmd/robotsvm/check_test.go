package main

import (
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
)

// TestJSONLines holds the lines that are put together from parts to those that are encoded whole.
func TestJSONLines(t *testing.T) {
	body := []byte("User-agent: *\nDisallow: /\"<\nDisallow: /a\nAllow: /a/index.html\n")
	for _, d := range []robotsvm.Dialect{robotsvm.Standard, robotsvm.Google} {
		rules, _ := robotsvm.Compile(body, "a", robotsvm.WithDialect(d))
		k := crawler{label: "a", endings: map[uint64]string{}}
		var parts, whole output
		for _, url := range []string{"/", "/a", "/ab", "/a/", "/a/index.html", "/robots.txt", "x", "/%22<&", `/"<`, `/\`, "/\x7f", "/é\u2028\xff"} {
			decision := rules.Decide(url)
			k.printJSON(&parts, url, &decision)
			whole.json(explain.Result{URL: url, Agent: "a", Outcome: explain.NewOutcome(decision)})
		}
		if got, want := string(parts.buf), string(whole.buf); got != want {
			t.Errorf("%v: got\n%swant\n%s", d, got, want)
		}
	}
}
