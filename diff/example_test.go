package diff_test

import (
	"context"
	"fmt"

	"github.com/robotsvm/robotsvm/diff"
)

func ExampleCompare() {
	old := []byte("User-agent: *\nDisallow: /docs/\n")
	new := []byte("User-agent: *\nDisallow: /docs/\nAllow: /*.html$\nAllow: /*.jsonld$\nCrawl-delay: 5\n")
	report, _ := diff.Compare(context.Background(), old, new, diff.Options{})
	for _, d := range report.Differences {
		fmt.Println(d.Agents, d.Witness, d.Old.Allowed, d.Old.Line, d.New.Allowed, d.New.Line)
	}
	fmt.Println(report.Changes, report.Same())
	// Output:
	// [*] https://example.com/docs/x.html false 2 true 3
	// [*] https://example.com/docs/x.jsonld false 2 true 4
	// [{[*] Crawl-delay  5}] false
}
