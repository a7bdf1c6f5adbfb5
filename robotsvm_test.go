package robotsvm_test

import (
	"errors"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/fuzz/trial"
)

func TestErrors(t *testing.T) {
	for _, token := range []string{"", "*", "Mozilla/5.0 (compatible; ExampleBot)", "Example Bot", "bøt"} {
		_, err := robotsvm.Compile(nil, token)
		_, fallbackErr := robotsvm.Compile(nil, "a", robotsvm.WithFallback("b", token))
		_, fileErr := mustParse(t, "").Rules(token)
		for _, err := range []error{err, fallbackErr, fileErr} {
			if !errors.Is(err, robotsvm.ErrToken) || !strings.Contains(err.Error(), `such as "ExampleBot"`) {
				t.Errorf("token %q: got %v", token, err)
			}
		}
	}
	if _, err := robotsvm.Compile(nil, "a", robotsvm.WithDialect(3)); err == nil {
		t.Error("an unknown dialect was accepted")
	}
}

func TestDialectNames(t *testing.T) {
	for want, name := range []string{"standard", "Exact", "GOOGLE"} {
		var d robotsvm.Dialect
		err := d.UnmarshalText([]byte(name))
		if text, _ := d.MarshalText(); err != nil || d != trial.Dialects[want] || string(text) != strings.ToLower(name) {
			t.Errorf("%s: got %v, %v", name, d, err)
		}
	}
	if d := robotsvm.Dialect(3); d.UnmarshalText([]byte("bing")) == nil || d.String() != "Dialect(3)" {
		t.Errorf("an unknown name gave %v", d)
	}
}

func TestSizeLimit(t *testing.T) {
	body := []byte(strings.Repeat("\n", robotsvm.DefaultMaxSize-21) + "User-agent:*\nAllow:/a" + "b")
	for _, c := range []struct {
		size int
		opts []robotsvm.Option
		want error
	}{
		{robotsvm.DefaultMaxSize, nil, nil},
		{robotsvm.DefaultMaxSize + 1, nil, robotsvm.ErrTooLarge},
		{robotsvm.DefaultMaxSize + 1, []robotsvm.Option{robotsvm.WithMaxSize(math.MaxInt)}, nil},
		{11, []robotsvm.Option{robotsvm.WithMaxSize(10)}, robotsvm.ErrTooLarge},
	} {
		rules, err := robotsvm.Compile(body[:c.size], "a", c.opts...)
		_, parseErr := robotsvm.Parse(body[:c.size], c.opts...)
		if !errors.Is(err, c.want) || !errors.Is(parseErr, c.want) {
			t.Errorf("%d bytes: got %v and %v, want %v", c.size, err, parseErr, c.want)
		}
		if err == nil && rules.Decide("/ab").Line != robotsvm.DefaultMaxSize-19 {
			t.Errorf("%d bytes: got %+v", c.size, rules.Decide("/ab"))
		}
	}
}

func TestGoogleLineLimit(t *testing.T) {
	kept := "/" + strings.Repeat("a", 16663-len("Disallow: /"))
	robots := "User-agent: *\nDisallow: " + kept + "b\n"
	checkAnswer(t, robotsvm.Google, robots, []string{"a"}, kept, "-2")
	checkAnswer(t, robotsvm.Google, robots, []string{"a"}, kept[:len(kept)-1], "+0")
	checkAnswer(t, robotsvm.Standard, robots, []string{"a"}, kept, "+0")
}

func TestDecide(t *testing.T) {
	rules := mustCompile(t, "User-agent: *\n  Disallow:  /a # why\n", "a")
	for _, c := range []struct {
		rules  *robotsvm.Rules
		target string
		want   robotsvm.Decision
	}{
		{rules, "/a", robotsvm.Decision{Reason: robotsvm.ReasonRule, Line: 2, Specificity: 2, Text: "Disallow:  /a"}},
		{rules, "/b", robotsvm.Decision{Allowed: true, Reason: robotsvm.ReasonNoRule}},
		{rules, "/robots.txt", robotsvm.Decision{Allowed: true, Reason: robotsvm.ReasonRobotsTxt}},
		{rules, "b", robotsvm.Decision{Reason: robotsvm.ReasonInvalidTarget}},
		{robotsvm.AllowAll(), "/a", robotsvm.Decision{Allowed: true, Reason: robotsvm.ReasonUnavailable}},
		{robotsvm.AllowAll(), "a", robotsvm.Decision{Reason: robotsvm.ReasonInvalidTarget}},
		{robotsvm.DisallowAll(), "/a", robotsvm.Decision{Reason: robotsvm.ReasonUnreachable}},
		{robotsvm.DisallowAll(), "/", robotsvm.Decision{Reason: robotsvm.ReasonUnreachable}},
		{robotsvm.DisallowAll(), "/%72obots.txt", robotsvm.Decision{Allowed: true, Reason: robotsvm.ReasonRobotsTxt}},
		{robotsvm.DisallowAll(), "/r%6Fbots.txt", robotsvm.Decision{Allowed: true, Reason: robotsvm.ReasonRobotsTxt}},
		{robotsvm.DisallowAll(), "/robots.txt", robotsvm.Decision{Allowed: true, Reason: robotsvm.ReasonRobotsTxt}},
	} {
		if diff := cmp.Diff(c.want, c.rules.Decide(c.target)); diff != "" || c.rules.Allowed(c.target) != c.want.Allowed {
			t.Errorf("%s (-want +got):\n%s", c.target, diff)
		}
	}
}

func TestPath(t *testing.T) {
	rules := mustCompile(t, "", "a")
	for target, want := range map[string]string{
		"https://h?q#f": "/?q", "/%62%2f é*%": "/b%2F%20%C3%A9%2A%25", "/%23\x1b": "/%23%1B", "nothing": "",
	} {
		if got := rules.Path(target); got != want {
			t.Errorf("Path(%q) = %q, want %q", target, got, want)
		}
	}
}

func TestGroupAndDelay(t *testing.T) {
	const unset = -1
	for _, c := range []struct {
		robots, group string
		delay         time.Duration
	}{
		{"Crawl-delay: 1\nUser-agent: other\nCrawl-delay: 2", "", unset},
		{"User-agent: *\nCrawl-delay: 0", "*", 0},
		{"User-agent: *\nCrawl-delay: 1\nUser-agent: a", "A", unset},
		{"User-agent: b\nCrawl-delay: .5\nUser-agent: *\nCrawl-delay: 2", "B", time.Second / 2},
		{"User-agent: a\n\n# x\nUser-agent: other\nDisallow: /\nCrawl-delay: 10", "A", 10 * time.Second},
		{"User-agent: a\nSitemap: /s\nUser-agent: other\nCrawl-delay: 1", "A", unset},
		{"User-agent: other\nAllow: /\nDelay: 1\nUser-agent: a\nCrawl delay 1\nCrawl_Delay 3.\nCrawl-delay: 4", "A", 3 * time.Second},
		{"User-agent: a\nCrawl-delay: -1\nCrawl-delay: 1e3\nCrawl-delay: .\nCrawl-delay:\nCrawl-delay: 1.2.3\nCrawl-delay: 5s", "A", unset},
		{"User-agent: a\nCrawl-delay: x\nAllow: /\nUser-agent: a\nCrawl-delay: 0.0000000019", "A", 1},
		{"User-agent: a\nCrawl-delay: " + strings.Repeat("9", 400), "A", math.MaxInt64},
	} {
		rules := mustCompile(t, c.robots, "A", robotsvm.WithFallback("B"))
		delay, ok := rules.CrawlDelay()
		if !ok {
			delay = unset
		}
		if rules.Group() != c.group || delay != c.delay {
			t.Errorf("%q: got group %q and delay %v, want %q and %v", c.robots, rules.Group(), delay, c.group, c.delay)
		}
	}
}

func TestFile(t *testing.T) {
	file := mustParse(t, `Host: example.com
Sitemap: https://example.com/A.xml
User-agent: Foo/1.0
User-agent: *
Content-Signal: ai-train=no # why
User-agent: Bar
Disallow: /
not a record
crawl-delay: 3
Sitemaps https://example.com/a.xml
Sitemap: https://example.com/A.xml
Sitemap:
`)
	if diff := cmp.Diff([]string{"https://example.com/A.xml", "https://example.com/a.xml"}, file.Sitemaps()); diff != "" {
		t.Errorf("sitemaps (-want +got):\n%s", diff)
	}
	want := []robotsvm.Record{
		{Key: "Host", Value: "example.com", Line: 1},
		{Key: "Content-Signal", Value: "ai-train=no", Line: 5, Agents: []string{"Foo", "*"}},
		{Key: "crawl-delay", Value: "3", Line: 9, Agents: []string{"Bar"}},
	}
	if diff := cmp.Diff(want, file.Records()); diff != "" {
		t.Errorf("records (-want +got):\n%s", diff)
	}
}

func TestBodyIsNotRetained(t *testing.T) {
	for _, d := range trial.Dialects {
		body := []byte("User-agent: *\nDisallow: /a\nSitemap: /s")
		rules, _ := robotsvm.Compile(body, "a", robotsvm.WithDialect(d))
		file, _ := robotsvm.Parse(body, robotsvm.WithDialect(d))
		clear(body)
		mustCompile(t, "User-agent: *\nAllow: /zzzzzzzzzzzz", "a") // reuses the scratch memory
		if rules.Decide("/a").Text != "Disallow: /a" || file.Sitemaps()[0] != "/s" {
			t.Errorf("%v: got %+v and %q", d, rules.Decide("/a"), file.Sitemaps())
		}
	}
}

// TestHostile checks the known answers, from many goroutines at once, and the bound on memory.
func TestHostile(t *testing.T) {
	for _, shape := range workload.Hostile {
		small := shape.Build(4<<10, 256)
		for _, d := range trial.Dialects {
			trial.New(t, d, small.Robots, "ExampleBot").Check(small.Path)
			matchAtOnce(t, shape, 16<<10, d) // the goroutines race to build the automaton
			const size = 200 << 10
			if got := matchAtOnce(t, shape, size, d).Size(); got > 18*size { // gates weigh more than at the size limit
				t.Errorf("%s, %v: %d bytes for a file of %d", shape.Name, d, got, size)
			}
		}
	}
}

func matchAtOnce(t *testing.T, shape workload.Shape, size int, d robotsvm.Dialect) *robotsvm.Rules {
	c := shape.Build(size, 4<<10)
	rules := mustCompile(t, string(c.Robots), "ExampleBot", robotsvm.WithDialect(d))
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			if got := rules.Decide(c.Path); got.Allowed || got.Line != c.Line {
				t.Errorf("%s, %v, %d bytes: line %d won, want %d", shape.Name, d, size, got.Line, c.Line)
			}
		})
	}
	wg.Wait()
	return rules
}

// TestDecideEach has programs of every small size, so that loading ahead meets their ends.
func TestDecideEach(t *testing.T) {
	queries := []robotsvm.Query{{Target: "/a"}}
	for n := range 200 {
		for _, robots := range []string{"Content-Usage: ", "User-agent: *\nDisallow: /", "User-agent: *\nAllow: /*"} {
			rules, _ := robotsvm.Compile([]byte(robots+strings.Repeat("a", n)), "bot")
			queries = append(queries, robotsvm.Query{Rules: rules, Target: "/" + strings.Repeat("a", 99)})
		}
	}
	if robotsvm.DecideEach(queries); queries[0].Decision.Reason != robotsvm.ReasonUnreachable {
		t.Errorf("got %+v without rules", queries[0].Decision)
	}
	for _, q := range queries {
		if want := q.Rules.Decide(q.Target); q.Decision != want {
			t.Fatalf("got %+v, want %+v", q.Decision, want)
		}
	}
}
