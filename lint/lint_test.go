package lint_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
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

func ExampleFix() {
	fixed, _ := lint.Fix(context.Background(), []byte("User-agent: *\nDisallow: /a # first\nDisallow: /a*\nDisallow: /b\n"))
	fmt.Print(string(fixed))
	// Output:
	// User-agent: *
	// Disallow: /a # first
	// Disallow: /b
}

const all = "User-agent: *\n"

func everyOctet() (text string) {
	for c := range 256 {
		text += fmt.Sprintf("%%%02X", c)
	}
	return text
}

func check(t *testing.T, body string) []lint.Finding {
	t.Helper()
	findings, err := lint.Check(t.Context(), []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

// cases maps files to their findings, each as line:column, severity's initial, code.
var cases = map[string]string{
	"": "",
	"\uFEFFuser-agent : *\r\nDISALLOW:\r\nallow:/a # b\r\nCrawl-delay: .5\nSitemap: http://h/s\n\x1a":                                              "",
	all + "Content-Signal: Search = Yes, new=a\nContent-Usage: /a train-ai=n\nLicense: https://h/l\nHost: h\nClean-param: x /y\nRequest-rate: 1/5": "",
	all + "Disallow: /*/video/\nDisallow: */a\nDisallow: /a,b\nDisallow: /%7e\nDisallow: /é":                                                       "",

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
	"User-agent: Web Zip\nUser-agent: Wget/1.5\nUser-agent: Net Ants": "1:16 a name-cut-short",
	"User-agent: * Disallow: /":                                       "1:15 e joined-records",
	"Crawl-delay: 1\n" + all + "Crawl-delay: 5s\nSitemap: /s":         "1:1 w bad-crawl-delay, 3:14 w bad-crawl-delay, 4:10 w relative-sitemap",

	all + "Crawl-delay: 5\n\nUser-agent: b\nDisallow: /":          "1:1 w shared-group",
	all + "Content-Signal: search=no\nUser-agent: b\nDisallow: /": "1:1 w shared-group",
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

	"<html>\n" + all + "Disallow: /a":                                   "1:1 w not-a-record",
	all + "Disallow: /a\n\x00":                                          "",
	"Disallow:\n" + all:                                                 "",
	all + "a b: c\nDi\u017Fallow: /a":                                   "2:1 w not-a-record, 3:1 e misspelt-key",
	all + "Di\u017Fsallow: /a":                                          "2:1 w misspelt-key",
	"User-agent: * 1":                                                   "1:14 w name-cut-short",
	all + "Allow: /a,/b\nSitemap: http://[":                             "3:10 w relative-sitemap",
	"User-agent: (\nDisallow: /":                                        "1:13 e no-name",
	"User-agent: a\nUser-agent: b\nHost: h\nUser-agent: c\nDisallow: /": "1:1 w shared-group",

	all + "Allow: /a\nUser-agent: b\nDisallow: /b":               "",
	all + "Disallow: /a\nAllow: /a\nUser-agent: b\nDisallow: /b": "2:1 w never-wins",
	all + "Disallow: /robots.txt$\nUser-agent: b\nDisallow: /b":  "",
	all + "Disallow: /a\nUser-agent: b\nDisallow:\nDisallow: /b": "3:1 a lost-wildcard-rules",
	all + "Disallow: /a\nUser-agent: b\nAllow:":                  "3:1 a lost-wildcard-rules",
	all + "Disallow: /a\nUser-agent: b\nDisallow: b":             "3:1 a lost-wildcard-rules, 4:11 e no-leading-slash",
	all + "Disallow: */a\nAllow: /a":                             "2:1 w google-differs",

	// With no octet left to stand for a star, no rule is said to lose.
	all + "Disallow: /a*b\nAllow: /a*b\nAllow: /" + everyOctet(): "1:1 a incomplete",

	// A line is a duplicate only if it can go.
	"User-agent: a\nDisallow: /x\nUser-agent: a\nDisallow: /x\nUser-agent: b\nDisallow: /":               "",
	"User-agent: a\nDisallow: /x\nUser-agent: a\nDisallow: /x\nDisallow: /x\nUser-agent: b\nDisallow: /": "5:1 a duplicate-rule",
	"User-agent: a\nDisallow: /x\nUser-agent: a\nDisallow: /x":                                           "4:1 a duplicate-rule",
	all + "Disallow: /docs/\nDisallow: /docs/*\nAllow: /*.css":                                           "",
	all + "Disallow: /a b\nDisallow: /a%20b":                                                             "",
	all + "Disllow: /a\nDisallow: /a":                                                                    "2:1 w misspelt-key",
	all + "Disalow: /a\nDisallow: /a":                                                                    "2:1 w misspelt-key",

	// One finding stands for all with its cause.
	all + "Disallow: /a\nUser-agent: b\nDisallow: /b\nUser-agent: c\nDisallow: /c": "3:1 a lost-wildcard-rules",
	all + "Disallow: /a b\nDisallow: /c d\nNoindex: /e\nNoindex: /f":               "2:1 w google-differs, 4:1 w noindex",
	"Disallow: /a\nDisallow: /b\n" + all:                                           "1:1 e rule-outside-group",
	all + "Disallow: /a\u00a0":                                                     "2:13 w invisible-character",
	"User agent: a\nDisallow: /a\nUser_agent: b\nDisallow: /b":                     "1:1 w misspelt-key, 3:1 w misspelt-key",

	// These only look like faults.
	all + "Disallow: /wiki/Sitemap:A\nDisallow: /a#b c\nDisallow: /b #c\nDisallow: /می\u200cروم\nDisallow: /あ\u3000い": "",
	all + "Disallow: /a\n# User-agent: b\nDisallow: /b\n#User-agent: *\nDisallow: /":                                  "",
	"User-agent: a\n\n# b\nUser-agent: b\n\nUser-agent: c\nDisallow: /":                                               "",
	"User-agent: a\nCrawl-delay: 1\n" + all + "Disallow: /preview/":                                                   "",
	all + "Disallow: /\nUser-agent: Googlebot\nAllow: /\nSitemap: https://h/s":                                        "",
	all + "// Disallow: /\nTo block all, write Disallow: /\nAllow them all":                                           "2:1 w not-a-record, 3:1 w not-a-record, 4:1 w not-a-record",
	all + "Disallow: /*&a\nDisallow: /*&amp;a":                                                                        "3:13 a markup",
	`{\rtf1 User-agent: *\` + "\nDisallow: /}":                                                                        "1:1 e binary",

	// Names are the same in any letter case.
	"User-agent: Bot\nCrawl-delay: 5\nUser-agent: bOT\nDisallow: /":                      "",
	"User-agent: Bot\nDisallow: /a\nUser-agent: bOT\nAllow: /a":                          "2:1 w never-wins",
	"User-agent: Bot\nDisallow: /a\nUser-agent: bOT\nAllow: /b\n" + all + "Disallow: /c": "1:1 a lost-wildcard-rules",
	"User-agent: eXAMPLEbOT\nDisallow:\n" + all + "Disallow: /a\nAllow: /a":              "4:1 w never-wins",

	all + "Disallow: /\nAllow: /*/a/index.html$":            "3:1 a google-differs",
	all + "Allow: /\nDisallow: /*":                          "3:1 w never-wins, 3:1 w google-differs",
	all + "Disallow: /a b":                                  "2:1 w google-differs",
	all + "Disallow: /\nAllow: /a/index.html":               "3:1 a google-differs",
	all + "Allow: /*.js$\nDisallow: /abc/\nDisallow: /def/": "2:1 a google-differs",
	"User-agent: MJ12bot\nDisallow: /":                      "",
}

func TestFindings(t *testing.T) {
	for body, want := range cases {
		findings := check(t, body)
		var got []string
		for _, f := range findings {
			got = append(got, fmt.Sprintf("%d:%d %.1s %s", f.Line, f.Column, f.Severity, f.Code))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%.100q: got %v; want %s", body, findings, want)
		}
	}
}

func TestWording(t *testing.T) {
	for body, want := range map[string]string{
		all + "Allow: /a\nAllow: /a":                 "this repeats line 2; remove it\n",
		all + "Allow: /a\nAllow: /a*":                "covers all that this does; remove it\n",
		all + strings.Repeat("Noindex: /\n", 12):     "(likewise lines 3, 4, 5, 6, 7, 8, 9, 10 and 3 more)",
		all + "Disallow: /a b":                       "https://example.com/a%20b is disallowed by line 2, but for Google's parser allowed, as no rule matches: a URL holds %20",
		all + "Allow: /docs/\nDisallow: /*.pdf$":     "https://example.com/docs/x.pdf is allowed by line 2, but for Google's parser disallowed by line 3: it ranks rules by length",
		all + "Disallow: /\nAllow: /*/a/index.html$": "https://example.com/x/a/ is disallowed by line 2, but for Google's parser allowed by line 3: it takes an Allow of an index page",
		all + "Allow: /%7E\nDisallow: /~":            "it does not decode escapes",
		all + "DisallowAITraining: /":                "disallowed by line 2: it takes any key that starts like",
		all + "Disallow: /lib\u00a0 ":                "U+00A0 cannot be seen, but crawlers may take it for part of the line. As Google's parser reads it, every crawler may fetch https://example.com/lib;",
		all + "Allow: /\nDisallow: /*":               "never-wins: in the standard dialect, ",
		all + "Allow: /\nDisallow: /":                "never-wins: \"Allow: /\" on line 2 beats",
	} {
		var got strings.Builder
		for _, f := range check(t, body) {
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
	for _, code := range lint.Codes() {
		if !strings.Contains(string(docs), "| `"+string(code)+"` |") {
			t.Errorf("%s is not in docs/lint.md", code)
		}
	}
}

// TestMistakes checks that each mistake in the table gets one finding, on its line, that fails the file and names the cause and the effect.
func TestMistakes(t *testing.T) {
	says := map[string]string{
		"rule-on-the-agent-line":         `share this line, so "Disallow: /" is lost.*ExampleBot may fetch`,
		"agent-glued-to-a-rule":          `share this line.*line 3 shuts every crawler out of the whole site`,
		"path-on-the-next-line":          `belongs on line 2.*every crawler may fetch https://example.com/private`,
		"invisible-character":            `U\+200B.*may fetch https://example.com/private;`,
		"comment-cuts-the-path":          `# starts a comment.*shuts every crawler out of the whole site`,
		"wildcard-falls-into-next-group": `only a rule ends a group.*shuts every unnamed crawler out of the whole site`,
		"near-miss-of-disallow":          `is ignored.*may fetch https://example.com/private; write "Disallow: /private"`,
		"near-miss-of-user-agent":        `is ignored.*line 4 shuts every crawler out.*write "User-agent: OtherBot"`,
		"html-entity":                    `"&amp;" is HTML for "&".*may fetch https://example.com/list\?a=1&b=2`,
		"noindex":                        `Google has ignored Noindex .* since 2019`,
		"mangled-byte-order-mark":        `encoded twice.*As Google's parser reads it, every crawler may fetch`,
		"sitemap-blocked":                `if this is the file of example.com.* on line 2 keeps every crawler from fetching`,
		"unknown-signal":                 `states nothing; write "Content-Signal: ai-train=no"`,
	}
	table, err := os.ReadFile("../testdata/lint.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for row := range bytes.Lines(table) {
		var c struct {
			Kind, Robots string
			Line         int
		}
		if err := json.Unmarshal(row, &c); err != nil || says[c.Kind] == "" {
			t.Fatalf("%s: %v", row, err)
		}
		for _, end := range []string{"\n", "\r\n", "\r"} {
			found := check(t, strings.ReplaceAll(c.Robots, "\n", end))
			if len(found) != 1 || found[0].Line != c.Line || found[0].Severity == lint.Advice || !regexp.MustCompile(says[c.Kind]).MatchString(found[0].String()) {
				t.Errorf("%s: got %v", c.Kind, found)
			}
		}
	}
}

// TestEveryGoogleDifferenceIsFound tries all small pairs of rules on all short paths.
func TestEveryGoogleDifferenceIsFound(t *testing.T) {
	patterns, paths := []string{"/", "*"}, []string{"/"}
	for i := 0; len(patterns[i]) < 4; i++ {
		patterns = append(patterns, patterns[i]+"a", patterns[i]+"b", patterns[i]+"*")
	}
	for i := 0; len(paths[i]) < 5; i++ {
		paths = append(paths, paths[i]+"a", paths[i]+"b", paths[i]+"c")
	}
	for i, allow := range patterns {
		for j, disallow := range patterns {
			body := all + "Allow: " + allow + "$"[:i%2] + "\nDisallow: " + disallow + "$"[:j/2%2]
			standard, _ := robotsvm.Compile([]byte(body), "a")
			google, _ := robotsvm.Compile([]byte(body), "a", robotsvm.WithDialect(robotsvm.Google))
			differs := func(url string) bool { return url != "" && standard.Allowed(url) != google.Allowed(url) }
			if slices.ContainsFunc(paths, differs) && !slices.ContainsFunc(check(t, body), func(f lint.Finding) bool { return differs(f.Witness) }) {
				t.Errorf("%q", body)
			}
		}
	}
}
