package robotsvm_test

import (
	"fmt"
	"log"

	"github.com/robotsvm/robotsvm"
)

func Example() {
	body := []byte("User-agent: *\nDisallow: /private\nAllow: /private/public\n")
	rules, err := robotsvm.Compile(body, "ExampleBot")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules.Allowed("https://example.com/private/diary"))
	d := rules.Decide("/private/public/article")
	fmt.Println(d.Allowed, d.Line, d.Text)
	// Output:
	// false
	// true 3 Allow: /private/public
}

func ExampleWithDialect() {
	body := []byte("User-agent: *\nAllow: /page\nDisallow: /*.htm\n")
	for _, dialect := range []robotsvm.Dialect{robotsvm.Standard, robotsvm.Google} {
		rules, err := robotsvm.Compile(body, "Googlebot", robotsvm.WithDialect(dialect))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(dialect, rules.Allowed("/page.htm"))
	}
	// Output:
	// standard true
	// google false
}

func ExampleRules_Matches() {
	rules, err := robotsvm.Compile([]byte("User-agent: *\nDisallow: /*.pdf$\nAllow: /docs/\n"), "ExampleBot")
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range rules.Matches("/docs/manual.pdf") {
		fmt.Println(m.Specificity, m.Text)
	}
	// Output:
	// 6 Allow: /docs/
	// 5 Disallow: /*.pdf$
}

func ExampleParse() {
	file, err := robotsvm.Parse([]byte(`User-agent: Googlebot
Crawl-delay: 1.5
Disallow: /drafts
Sitemap: https://example.com/sitemap.xml
`))
	if err != nil {
		log.Fatal(err)
	}
	rules, err := file.Rules("Googlebot-Image", "Googlebot")
	if err != nil {
		log.Fatal(err)
	}
	delay, _ := rules.CrawlDelay()
	fmt.Println(rules.Group(), delay, rules.Allowed("/drafts/1"), file.Sitemaps())
	// Output: Googlebot 1.5s false [https://example.com/sitemap.xml]
}

func ExampleDecideEach() {
	shop, _ := robotsvm.Compile([]byte("User-agent: *\nDisallow: /cart"), "ExampleBot")
	queries := []robotsvm.Query{
		{Rules: shop, Target: "https://shop.example/cart"},
		{Rules: robotsvm.AllowAll(), Target: "https://blog.example/cart"},
	}
	robotsvm.DecideEach(queries)
	fmt.Println(queries[0].Decision.Text, queries[1].Decision.Allowed)
	// Output: Disallow: /cart true
}
