package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/fuzz/table"
	"github.com/robotsvm/robotsvm/oracle"
)

// flawed returns a matcher that reads each file after a replacement.
func flawed(expr, with string) Matcher {
	re := regexp.MustCompile(expr)
	return func(robots []byte, token, path string) (bool, error) {
		return ours(re.ReplaceAll(robots, []byte(with)), token, path)
	}
}

func inDialect(d robotsvm.Dialect) Matcher {
	return func(robots []byte, token, path string) (bool, error) {
		rules, err := robotsvm.Compile(robots, token, robotsvm.WithDialect(d))
		return err == nil && rules.Allowed("https://h"+path), err
	}
}

// A recorder is a T that keeps the first failure.
type recorder struct{ failure string }

func (*recorder) Helper() {}

func (r *recorder) Fatal(args ...any) {
	if r.failure == "" {
		r.failure = fmt.Sprint(args...)
	}
}

// firstFailure returns what Check says of m on the first of many inputs that it fails on.
func firstFailure(t *testing.T, m Matcher, known ...string) string {
	if testing.Short() {
		t.Skip("it tries thousands of cases")
	}
	var r recorder
	for i := 0; i < 1500 && r.failure == ""; i++ {
		Check(&r, []byte{byte(i), byte(i * 7 / 256)}, m, known...)
	}
	return r.failure
}

func TestCheck(t *testing.T) {
	for kind, m := range map[string]Matcher{
		"wildcards":      flawed(`(: /.*)\*`, "$1%2A"),
		"$ at the end":   flawed(`\$\n`, "\n"),
		"CR and CRLF":    flawed(`\r([^\n])`, " $1"),
		"comments":       flawed(`#`, ""),
		"empty lines":    flawed(`\n\n`, "\nAllow:\nUser-agent: nobody\n"),
		"other records":  flawed(`Crawl-delay: 1`, "Allow:"),
		"empty patterns": flawed(`Disallow:\n`, "Disallow: /\n"),
		"large files": func(robots []byte, token, path string) (bool, error) {
			return ours(robots[:min(len(robots), 100<<10)], token, path)
		},
		"matching a name": flawed(`(?i)agent: Example\n`, "agent: ExampleBot\n"),
		"queries and reserved characters": func(robots []byte, token, path string) (bool, error) {
			return ours(robots, token, strings.ReplaceAll(path, "+", "%20"))
		},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			got := firstFailure(t, m)
			if !strings.Contains(got, "differ: "+kind+" (RFC") || kind != "large files" && strings.Count(got, " | ") > 4 {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestCheckPassesChoices(t *testing.T) {
	if got := firstFailure(t, inDialect(robotsvm.Exact)); got != "" {
		t.Errorf("the exact dialect: %s", got)
	}
	// These are where Google is documented to depart from the RFC. Its ranking is a choice.
	if got := firstFailure(t, inDialect(robotsvm.Google), "/robots.txt itself", "index pages", "escapes and non-ASCII characters", "a literal * or $"); got != "" {
		t.Errorf("the google dialect: %s", got)
	}
}

func TestCheckFailsOnErrors(t *testing.T) {
	for want, fail := range map[string]func() error{
		"engine   crashed: oops": func() error { panic("oops") },
		`engine   "no\x1b"`:      func() error { return errors.New("no\x1b") },
	} {
		got := firstFailure(t, func(robots []byte, token, path string) (bool, error) {
			if bytes.Contains(robots, []byte("Sitemap")) {
				return true, fail()
			}
			return ours(robots, token, path)
		})
		if !strings.Contains(got, want) || strings.Count(got, " | ") != 1 {
			t.Errorf("want %s in %s", want, got)
		}
	}
}

func TestKinds(t *testing.T) {
	for _, c := range [][3]string{
		{"files over 500 KiB", "#" + strings.Repeat("-", 500<<10), "/"},
		{"byte order marks", "\uFEFF", "/"},
		{"invalid UTF-8, control characters and unusual spaces", "Allow: /\u00a0", "/"},
		{"misspelt and unknown lines", "Diſallow: /", "/"},
		{"names with more than letters, _ and -", "User-agent: a/1", "/"},
		{"patterns that do not start with /", "Allow: *", "/"},
		{"characters that a URL cannot hold", "Allow: /%2", "/"},
		{"characters that a URL cannot hold", "Allow: /", "/é"},
		{"$ inside a pattern", "Allow: /$a", "/"},
		{"escapes of reserved characters", "Allow: /", "/%2f"},
		{"a star that can end inside an escape", "Allow: /*9", "/%A9"},
		{"dot segments", "Allow: /", "/a/%2e."},
		{"/robots.txt with a query", "Allow: /", "/robots.txt?"},
		{"the length of wildcards and escapes", "Allow: /aa\nDisallow: /a*", "/aa"},
		{"the length of wildcards and escapes", "Allow: /%61\nDisallow: /aa", "/aa"},
		{"wildcards", "Allow: /aaa\nDisallow: /a*", "/aaa"},
		{"ties", "Allow: /a\nDisallow: /a", "/a"},
		{"the longest match", "Allow: /\nDisallow: /a", "/a"},
		{"spacing and the case of keys", "ALLOW: /", "/"},
		{"/robots.txt itself", "Disallow: /", "/r%6Fbots.txt"},
		{"several User-agent lines", "User-agent: a", "/"},
		{"index pages", "Allow: /index.html", "/"},
		{"a literal * or $", "Allow: /%2a", "/"},
		{"escapes and non-ASCII characters", "Allow: /é", "/%25"},
		{"letter case in paths", "Allow: /a", "/A"},
		{"plain prefixes", "Allow: /a.b", "/a..b"},
	} {
		robots := "User-agent: *\n" + c[1] + "\n"
		got := classify(Case{robots, "bot", c[2]}, oracle.Decide(oracle.Standard, []byte(robots), c[2], "bot"))
		if got.Name != c[0] {
			t.Errorf("%.40q on %s: got %v, want %s", c[1], c[2], got, c[0])
		}
	}
}

// TestSettledCasesHaveOneAnswer holds our reading of the RFC to the table: the dialects
// that keep to the RFC differ only on cases that it leaves open.
func TestSettledCasesHaveOneAnswer(t *testing.T) {
	rows, _ := table.Cases()
	open := 0
	for _, row := range rows {
		if f := Compare(NewCase(row.Robots, row.Tokens[0], row.Target), inDialect(robotsvm.Exact)); f != nil {
			if f.Minimize(inDialect(robotsvm.Exact), time.Minute); f.Kind.Section != "" {
				t.Errorf("%v:\n%v", f.Kind, f)
			}
			open++
		}
	}
	if open < 10 {
		t.Errorf("only %d rows differ", open)
	}
}
