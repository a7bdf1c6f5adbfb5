package lint_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/lint"
)

func ExampleCheck() {
	findings, _ := lint.Check(context.Background(), []byte("User-agent: *\nAllow: /page\nDisallow: /*.htm\n"))
	for _, f := range findings {
		fmt.Println(f.Line, f.Severity, f.Code, f.Witness)
	}
	// Output: 3 warning google-differs https://example.com/page.htm
}

const all = "User-agent: *\n"

func controls() (text string) {
	for c := range ' ' {
		text += string(c)
	}
	return text
}

// cases maps files to their findings, each as line:column, severity's initial, code.
var cases = map[string]string{
	"": "",
	"\uFEFFuser-agent : *\r\nDISALLOW:\r\nallow:/a # b\r\nCrawl-delay: .5\nSitemap: http://h/s\n\x1a":                  "",
	all + "Content-Signal: a=b\nContent-Usage: c\nLicense: https://h/l\nHost: h\nClean-param: x /y\nRequest-rate: 1/5": "",
	all + "Disallow: /*/video/\nDisallow: */a\nDisallow: /a,b\nDisallow: /%7e\nDisallow: /é":                           "",

	"\n<!DOCTYPE html>\n<a href=\"https://h\">x</a>": "1:1 e html",
	"\xff\xfe#\x00":                                                   "1:1 e utf-16",
	"U\x00s\x00e\x00r\x00":                                            "1:1 e binary",
	strings.Repeat("#\n", 250<<10):                                    "",
	strings.Repeat("#\n", 250<<10) + "#":                              "1:1 w too-large",
	"https://h/s.xml\n hello\nMeta: x":                                "1:1 w not-a-record, 2:2 w not-a-record, 3:1 a unknown-key",
	"User agent: *\nDisalow: /a":                                      "1:1 w misspelt-key, 2:1 w misspelt-key",
	all + "Disallow /a":                                               "2:9 w missing-colon",
	"Disallow: /\n" + all:                                             "1:1 e rule-outside-group",
	all + "Allow: https://h/a\nAllow: .js":                            "2:8 e url-as-rule, 3:8 e no-leading-slash",
	all + "Allow: /a /b\nAllow: /c, /d\nAllow: /e/,/f/":               "2:10 w several-paths, 3:10 w several-paths, 4:11 w several-paths",
	all + "Allow: /é$a\nAllow: /100%":                                 "2:10 w inner-dollar, 3:12 w bad-escape",
	"User-agent:\nUser-agent: *bot\nUser-agent: a, b":                 "1:12 e no-name, 2:13 e no-name, 3:14 w agent-list",
	"User-agent: Web Zip\nUser-agent: Wget/1.5\nUser-agent: Net Ants": "1:16 w name-cut-short, 2:17 a name-cut-short",
	"User-agent: * Disallow: /":                                       "1:14 w name-cut-short",
	"Crawl-delay: 1\n" + all + "Crawl-delay: 5s\nSitemap: /s":         "1:1 w bad-crawl-delay, 3:14 w bad-crawl-delay, 4:10 w relative-sitemap",

	all + "Crawl-delay: 5\n\nUser-agent: b\nDisallow: /":          "1:1 w shared-group",
	all + "Content-Signal: x\nUser-agent: b\nDisallow: /":         "1:1 w shared-group",
	all + "Crawl-delay: 5\n" + all + "Disallow: /":                "",
	all + "Crawl-delay: 5\nDisallow:\nUser-agent: b\nDisallow: /": "",

	all + "Disallow: /a\nUser-agent: b\nDisallow: /b":   "3:1 a lost-wildcard-rules",
	all + "Disallow: /a\nUser-agent: b\nAllow: /":       "3:1 a lost-wildcard-rules",
	all + "Disallow: /a\nUser-agent: b\nCrawl-delay: 1": "3:1 a lost-wildcard-rules",
	all + "Disallow: /a\nUser-agent: b\nDisallow: /":    "",
	all + "Disallow: /a\nUser-agent: b\nAllow: /a":      "",
	all + "Disallow: /a\nUser-agent: b\nDisallow:":      "",
	all + "Disallow: /\nUser-agent: b\nAllow: /":        "",

	all + "Disallow: /a\nDisallow: /a\nDisallow: /a*\nDisallow: /ab":       "3:1 a duplicate-rule, 4:1 a duplicate-rule",
	all + "Disallow: /a\n" + all + "Allow: /a":                             "2:1 w never-wins",
	all + "Allow: /a*b*\nDisallow: /ab\nDisallow: /a*c":                    "3:1 w never-wins",
	all + "Allow: /a$\nDisallow: /a":                                       "",
	all + "Allow: /*/a\nDisallow: */a":                                     "",
	"User-agent: a\nUser-agent: b\nDisallow: /x\nUser-agent: a\nAllow: /x": "",

	"<html>\n" + all + "Disallow: /a":       "1:1 w not-a-record",
	all + "Disallow: /a\n\x00":              "",
	"Disallow:\n" + all:                     "",
	all + "a b: c\nDi\u017Fallow: /a":       "2:1 w not-a-record, 3:1 w not-a-record",
	all + "Di\u017Fsallow: /a":              "2:1 w misspelt-key, 2:1 w google-differs",
	"User-agent: * 1":                       "1:14 w name-cut-short",
	all + "Allow: /a,/b\nSitemap: http://[": "3:10 w relative-sitemap",
	"User-agent: (\nDisallow: /":            "1:13 e no-name",
	"User-agent: a\nUser-agent: b\nHost: h\nUser-agent: c\nDisallow: /": "1:1 w shared-group",

	all + "Allow: /a\nUser-agent: b\nDisallow: /b":               "",
	all + "Disallow: /a\nAllow: /a\nUser-agent: b\nDisallow: /b": "2:1 w never-wins",
	all + "Disallow: /robots.txt$\nUser-agent: b\nDisallow: /b":  "",
	all + "Disallow: /a\nUser-agent: b\nDisallow:\nDisallow: /b": "3:1 a lost-wildcard-rules",
	all + "Disallow: /a\nUser-agent: b\nAllow:":                  "3:1 a lost-wildcard-rules",
	all + "Disallow: /a\nUser-agent: b\nDisallow: b":             "3:1 a lost-wildcard-rules, 4:11 e no-leading-slash",
	all + "Disallow: */a\nAllow: /a":                             "2:1 w google-differs",

	// With no control character left to stand for a star, no rule is said to lose.
	all + "Disallow: /a*b\nAllow: /a*b$\nAllow: /" + url.PathEscape(controls()): "",

	// Names are the same in any letter case.
	"User-agent: Bot\nCrawl-delay: 5\nUser-agent: bOT\nDisallow: /":                      "",
	"User-agent: Bot\nDisallow: /a\nUser-agent: bOT\nAllow: /a":                          "2:1 w never-wins",
	"User-agent: Bot\nDisallow: /a\nUser-agent: bOT\nAllow: /b\n" + all + "Disallow: /c": "1:1 a lost-wildcard-rules",
	"User-agent: eXAMPLEbOT\nDisallow:\n" + all + "Disallow: /a\nAllow: /a":              "4:1 w never-wins",

	all + "Disallow: /\nAllow: /*/a/index.html$":            "3:1 w google-differs",
	all + "Allow: /\nDisallow: /*":                          "3:1 w google-differs, 3:1 w never-wins",
	all + "Disallow: /a b":                                  "2:1 w google-differs",
	all + "Disallow: /\nAllow: /a/index.html":               "3:1 w google-differs",
	all + "Allow: /*.js$\nDisallow: /abc/\nDisallow: /def/": "2:1 w google-differs",
	"User-agent: MJ12bot\nDisallow: /":                      "",
}

func TestFindings(t *testing.T) {
	for body, want := range cases {
		findings, err := lint.Check(t.Context(), []byte(body))
		var got []string
		for _, f := range findings {
			got = append(got, fmt.Sprintf("%d:%d %.1s %s", f.Line, f.Column, f.Severity, f.Code))
		}
		if strings.Join(got, ", ") != want || err != nil {
			t.Errorf("%.100q: got %v, %v; want %s", body, findings, err, want)
		}
	}
}

func TestWording(t *testing.T) {
	for body, want := range map[string]string{
		all + "Allow: /a\nAllow: /a":                  "this repeats line 2; remove it",
		all + "Allow: /a\nAllow: /a*":                 "covers all that this does; remove one of them",
		"User-agent: a b":                             `is read as "a"; write`,
		"User-agent: a b\nUser-agent: c d\nAllow: /%": "and likewise 1 more below; write the crawler's product token alone\n3:9: warning bad-escape: % without two hex digits matches only a percent sign; ",
		all + "Disallow: /a b":                        "https://example.com/a%20b is disallowed by line 2, but for Google's parser allowed, as no rule matches; spell the key",
		all + "Allow: /*.js$\nDisallow: /abc/":        "https://example.com/abc/x.js is disallowed by line 3, but for Google's parser allowed by line 2; make the rule",
		all + "Disallow: /\nAllow: /*/a/index.html$":  "https://example.com/x/a/ is disallowed by line 2",
	} {
		findings, _ := lint.Check(t.Context(), []byte(body))
		var got strings.Builder
		for _, f := range findings {
			fmt.Fprintln(&got, f)
		}
		if !strings.Contains(got.String(), want) {
			t.Errorf("%q: got\n%swant %s", body, &got, want)
		}
	}
}

func TestIncomplete(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	findings, _ := lint.Check(ctx, []byte(all+"Allow: /\nAllow: /\n"+strings.Repeat("?\n", 5000)))
	if n := len(findings); n != 1002 || findings[0].Code != "incomplete" || findings[n-1].Code != "incomplete" {
		t.Errorf("got %d findings, from %v to %v", n, findings[0], findings[n-1])
	}
	if _, err := lint.Check(t.Context(), make([]byte, robotsvm.DefaultMaxSize+1)); !errors.Is(err, robotsvm.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestCodesAreDocumented(t *testing.T) {
	docs, err := os.ReadFile("../docs/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, findings := range cases {
		for _, code := range regexp.MustCompile(`[a-z][a-z0-9-]{3,}`).FindAllString(findings, -1) {
			if !strings.Contains(string(docs), "| `"+code+"` |") {
				t.Errorf("%s is not in docs/lint.md", code)
			}
		}
	}
}
