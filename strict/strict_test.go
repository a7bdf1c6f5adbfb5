package strict_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/strict"
)

func ExampleTest() {
	decisions, _ := strict.Test([]byte("User-agent: *\nDisallow: /a\n"), "ExampleBot", []string{"/a"}, strict.Limits{})
	fmt.Println(decisions[0].Allowed, decisions[0].Line)

	_, err := strict.Test([]byte("User-agent: *\nDisalow: /a\nAllow: /$5\n"), "ExampleBot", []string{"/a"}, strict.Limits{})
	fmt.Println(err)
	// Output:
	// false 2
	// robots.txt:2:1: "Disalow" is not User-agent, Allow, Disallow or Sitemap; start the line with "Disallow:"
	// robots.txt:3:9: $ may only come last; write %24 for a dollar sign
}

func ExampleGenerate() {
	document, _ := strict.Generate(strict.Spec{
		Groups: []strict.Group{
			{Agents: []string{"*"}, Disallow: []string{"/tmp\r\n\n /cart"}, Allow: []string{"/tmp/ok"}},
			{Agents: []string{"FriendlyBot"}},
		},
		Sitemaps: []string{"https://example.com/sitemap.xml"},
	}, strict.Limits{})
	fmt.Print(document)
	// Output:
	// User-agent: *
	// Allow: /tmp/ok
	// Disallow: /tmp
	// Disallow: /cart
	//
	// User-agent: FriendlyBot
	// Disallow:
	//
	// Sitemap: https://example.com/sitemap.xml
}

func ExampleGenerateStandard() {
	document, _ := strict.GenerateStandard(strict.Spec{Groups: []strict.Group{
		{Agents: []string{"AI2Bot\nbigsur.ai\nChatGPT Agent"}, Disallow: []string{"/"}},
		{Agents: []string{"*"}, Disallow: []string{"*.pdf$"}, CrawlDelay: "0.5", ContentSignal: []string{"ai-train=no"}},
	}})
	fmt.Print(document)
	// Output:
	// User-agent: AI2Bot
	// User-agent: bigsur.ai
	// User-agent: ChatGPT Agent
	// Disallow: /
	//
	// User-agent: *
	// Disallow: *.pdf$
	// Crawl-delay: 0.5
	// Content-Signal: ai-train=no
}

// checkFaults compares the faults of err with want, each the start of one.
func checkFaults(t *testing.T, input string, err error, want ...string) {
	t.Helper()
	refusal, _ := errors.AsType[strict.Refusal](err)
	ok := len(refusal) == len(want) && (err == nil) == (want == nil)
	for i := 0; ok && i < len(want); i++ {
		ok = strings.HasPrefix(strings.TrimPrefix(refusal[i].String(), "robots.txt:"), want[i])
	}
	if !ok {
		t.Errorf("%.90q: got %v, want %q", input, err, want)
	}
}

const group = "User-agent: *\n"

func TestDocuments(t *testing.T) {
	for document, want := range map[string][]string{
		"": nil,
		"\uFEFF# é\tx\r\nuser-agent :\tA_b-c\r\n\r\nALLOW:\rDisallow: /é*%2f\uFFFD$ # 100%\nSitemap: HTTP://h:1/?a\n": nil,
		group + "Crawl-delay: 1":            {`2:1: "Crawl-delay" is not`},
		group + "  Disallow /a":             {`2:3: the line has no key and colon; start the line with "Disallow:"`},
		"Allow: /\n" + group:                {"1:1: a rule above"},
		"User-agent: MJ12bot\nUser-agent:":  {"1:15: a crawler's name", "2:12: the name is empty"},
		"User-agent: * b":                   {"1:13: a crawler's name"},
		"Sitemap: /s\nSitemap: ftp://h/":    {"1:10: the Sitemap", "2:10: the Sitemap"},
		"Sitemap: https://:1/\nSitemap:":    {"1:10: the Sitemap", "2:9: the Sitemap"},
		"Sitemap: https://h/a b%":           {"1:21: white space", "1:23: %"},
		group + "Allow: *a":                 {"2:8: the path does not start with /; write \"/*a\""},
		group + "Allow: https://h/a":        {"2:8: the path does not start with /; leave out"},
		group + "Allow: /😀$$":               {"2:10: $"},
		group + "Allow: /%2\nAllow: /%zz":   {"2:9: %", "3:9: %"},
		group + "Allow: /a\tb\nAllow: /a　b": {"2:10: white space", "3:10: white space"},
		"# \xff\n# \x00\n# \u0085\n\f":      {"1:3: invalid Unicode", "2:3: control character U+0000", "3:3: control", "4:1: control"},
		"\xff\xfe#\x00\x00\xd8\n\x00":       {"1:2: invalid Unicode"},
	} {
		decisions, err := strict.Test([]byte(document), "a", []string{"/"}, strict.Limits{})
		checkFaults(t, document, err, want...)
		if (decisions == nil) != (err != nil) {
			t.Errorf("%q: got both %v and %v", document, decisions, err)
		}
	}
}

func TestTokenAndURLs(t *testing.T) {
	_, err := strict.Test([]byte("?"), "*", []string{"https://h?a#b", "a", "/%", "/a b", "/\x1b", "/\xff"}, strict.Limits{})
	checkFaults(t, "", err, "1:1:", "token:1:1:", "urls:2:1: this is neither", "urls:3:2: %", "urls:4:3: white", "urls:5:2: control", "urls:6:2: invalid")
}

// fill returns start with enough more to make n UTF-16 code units, most in pairs.
func fill(start string, n int) string {
	n -= len(start)
	return start + strings.Repeat("😀", n/2) + strings.Repeat("a", n%2)
}

func TestLimits(t *testing.T) {
	test := func(document, token, url string, l strict.Limits) error {
		_, err := strict.Test([]byte(document), token, []string{url}, l)
		return err
	}
	document := func(build func(n int) string) func(int, strict.Limits) error {
		return func(n int, l strict.Limits) error { return test(build(n), "a", "/", l) }
	}
	generate := func(build func(n int) []strict.Group) func(int, strict.Limits) error {
		return func(n int, l strict.Limits) error {
			_, err := strict.Generate(strict.Spec{Groups: build(n)}, l)
			return err
		}
	}
	groups := func(n int, allow ...string) (all []strict.Group) {
		for range n {
			all = append(all, strict.Group{Agents: []string{"*"}, Allow: allow})
		}
		return all
	}
	for _, c := range []struct {
		limit int
		fault string
		run   func(n int, l strict.Limits) error
	}{
		{16, "33:1: the document has more than 16 groups; shorten it, or raise the limit (--max-groups",
			document(func(n int) string { return strings.Repeat(group+"Allow:\n", n) })},
		{256, "257:1: the document has more than 256 lines", document(func(n int) string { return strings.Repeat("\r\n", n) })},
		{256, "257:1:", document(func(n int) string { return strings.Repeat("\n", n-1) + "#" })},
		{4096, "1:2049: the document has more than 4096", document(func(n int) string { return fill("#", n) })},
		{4096, "1:2050:", document(func(n int) string { return fill("##", n-2) + "\r\n" })},
		{1024, "1:1037: the value has more than 1024", document(func(n int) string { return "User-agent: " + strings.Repeat("a", n) })},
		{1024, "2:520:", document(func(n int) string { return group + "Allow: " + fill("/", n) })},
		{1024, "1:527:", document(func(n int) string { return "Sitemap: " + fill("https://h/", n) })},
		{1024, "token:1:1025:", func(n int, l strict.Limits) error { return test("", strings.Repeat("a", n), "/", l) }},
		{1024, "urls:1:513:", func(n int, l strict.Limits) error { return test("", "a", fill("/", n), l) }},
		{16, "groups:1:1:", generate(func(n int) []strict.Group { return groups(n) })},
		{1024, "groups[0].allow:2:511: the field", generate(func(n int) []strict.Group { return groups(1, "/ab", fill("/", n-4)) })},
		{256, "257:1:", generate(func(n int) []strict.Group { return groups(1, strings.Repeat("/\n", n-1)) })},
		{4096, "14:", generate(func(n int) []strict.Group {
			return append(groups(4, fill("/", 900)), groups(1, fill("/", n-4*923-22))...)
		})},
	} {
		checkFaults(t, "at the limit", c.run(c.limit, strict.Limits{}))
		checkFaults(t, "past the limit", c.run(c.limit+1, strict.Limits{}), c.fault)
		checkFaults(t, "raised", c.run(c.limit+1, strict.Limits{Groups: 17, Lines: 257, Document: 4097, Field: 1025}))
	}
}

func TestGenerateRefusals(t *testing.T) {
	for spec, want := range map[string][]string{
		`{}`:                              {"groups:1:1: there is nothing"},
		`{"groups":[{"agents":[" \n"]}]}`: {"groups[0].agents:1:1: the group has no agent"},
		`{"groups":[{"agents":["a\nDisallow: /"]}]}`:                       {"groups[0].agents:2:9:"},
		`{"groups":[{"agents":["*"],"allow":["/a"," /b#c"]}]}`:             {"groups[0].allow:2:4: # would"},
		`{"groups":[{"agents":["*"],"disallow":["/a\rAllow:/"]}]}`:         {"groups[0].disallow:2:1: the path"},
		`{"groups":[{"agents":["AI2Bot"],"allow":["*a"],"crawlDelay":1}]}`: {"groups[0].agents:1:3:", "groups[0].allow:1:1:", "groups[0].crawlDelay:1:1: strict mode writes only"},
		`{"sitemaps":["https://h/\u2028Allow:/", "https://h/#top"]}`:       {"sitemaps:1:11: white", "sitemaps:2:11: #"},
	} {
		parsed, err := strict.ParseSpec([]byte(spec))
		if err == nil {
			_, err = strict.Generate(parsed, strict.Limits{})
		}
		checkFaults(t, spec, err, want...)
	}
	for spec, want := range map[string]string{
		`{"Groups":[]}`:                        `"Groups" is unknown`,
		`{"groups":[{},{"delay":1}]}`:          `"groups[1].delay" is unknown`,
		`{"groups":[{"crawlDelay":[1]}]}`:      `"groups[0].crawlDelay" must be a number`,
		`{"groups":[{"allow":[],"allow":[]}]}`: `"groups[0].allow" is repeated`,
		`{"sitemaps":null}`:                    `"sitemaps" must be an array`,
		`{"sitemaps":["\udc00"]}`:              `"sitemaps[0]" is not valid JSON`,
	} {
		if _, err := strict.ParseSpec([]byte(spec)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", spec, err, want)
		}
	}
}

func TestBothModesRefuse(t *testing.T) {
	for group, want := range map[string]string{
		`"agents":["a\u200b"]`:                               "agents:1:2: invisible character U+200B",
		`"agents":["User-agent: a"]`:                         `agents:1:1: the value starts with a key; leave out "User-agent:"`,
		`"agents":["a,b"]`:                                   "agents:1:2:",
		`"agents":["*"],"disallow":["\ufeff/a"]`:             "disallow:1:1: invisible character U+FEFF",
		`"agents":["*"],"disallow":["example.com/private"]`:  `disallow:1:1: the path does not start with /; leave out "example.com": write "/private"`,
		`"agents":["*"],"disallow":["Disallow: /private"]`:   `disallow:1:1: the path does not start with /; leave out "Disallow:": write "/private"`,
		`"agents":["*"],"disallow":["https://example.com/"]`: `disallow:1:1: the path does not start with /; leave out "https://example.com", as a file binds only`,
		`"agents":["*"],"disallow":["page.html"]`:            `disallow:1:1: the path does not start with /; write "/page.html"`,
	} {
		spec, _ := strict.ParseSpec([]byte(`{"groups":[{` + group + `}]}`))
		_, err := strict.Generate(spec, strict.Limits{})
		checkFaults(t, group, err, "groups[0]."+want)
		_, err = strict.GenerateStandard(spec)
		checkFaults(t, group, err, "groups[0]."+want)
	}
}

func TestStandardMode(t *testing.T) {
	for group, want := range map[string][]string{
		`"agents":["iaskspider/2.0","Yahoo! Slurp"],"crawlDelay":".5","contentSignal":"search=yes, new=a","contentUsage":["*.a train-ai=n"]`: nil,
		`"agents":["Mozilla/5.0 (compatible; a)","*bot","* a"]`:                                                                              {"groups[0].agents:1:13:", "groups[0].agents:2:1:", "groups[0].agents:3:1:"},
		`"agents":["*"],"crawlDelay":-1`:               {"groups[0].crawlDelay:1:1: the delay is no number"},
		`"agents":["*"],"crawlDelay":"1\n2"`:           {"groups[0].crawlDelay:1:1: the group has more than one"},
		`"agents":["*"],"contentSignal":"ai-trian=no"`: {`groups[0].contentSignal:1:1: crawlers would not read all of this; write "ai-train=no"`},
		`"agents":["*"],"contentUsage":"ai-train=no"`:  {`groups[0].contentUsage:1:1: crawlers would not read all of this; write "train-ai=n"`},
		`"agents":["*"],"contentUsage":"/a"`:           {"groups[0].contentUsage:1:1: this has no use"},
	} {
		spec, err := strict.ParseSpec([]byte(`{"groups":[{` + group + `}]}`))
		if err == nil {
			_, err = strict.GenerateStandard(spec)
		}
		checkFaults(t, group, err, want...)
	}
	var names, want strings.Builder
	for i := range 170 {
		fmt.Fprintf(&names, "AI%dBot\r\n", i)
		fmt.Fprintf(&want, "User-agent: AI%dBot\n", i)
	}
	list := strict.Spec{Groups: []strict.Group{{Agents: []string{names.String()}, Disallow: []string{"/"}}}}
	if got, err := strict.GenerateStandard(list); got != want.String()+"Disallow: /\n" {
		t.Errorf("a block list: %.100q, %v", got, err)
	}

	sized := func(n int) error {
		_, err := strict.GenerateStandard(strict.Spec{Groups: []strict.Group{{Agents: []string{"*"}, Allow: []string{strings.Repeat("/", n-len(group+"Allow: \n"))}}}})
		return err
	}
	checkFaults(t, "at the limit", sized(500<<10))
	checkFaults(t, "past the limit", sized(500<<10+1), "groups:1:1: the file would have 512001 bytes")
}
