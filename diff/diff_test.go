package diff_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/diff"
)

const all = "User-agent: *\n"

func compare(t testing.TB, old, new string, opts diff.Options) *diff.Report {
	t.Helper()
	report, err := diff.Compare(t.Context(), []byte(old), []byte(new), opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func summary(r *diff.Report) string {
	var parts []string
	for _, d := range r.Differences {
		parts = append(parts, fmt.Sprintf("%v %s %d>%d", d.Agents, strings.TrimPrefix(d.Witness, "https://example.com"), d.Old.Line, d.New.Line))
	}
	for _, c := range r.Changes {
		parts = append(parts, fmt.Sprintf("%v %s %s>%s", c.Agents, c.Key, c.Old, c.New))
	}
	for _, d := range r.Undecided {
		parts = append(parts, fmt.Sprintf("%v ? %d>%d", d.Agents, d.OldLine, d.NewLine))
	}
	return strings.Join(parts, ", ")
}

func TestReports(t *testing.T) {
	google, exact := diff.Options{Dialect: robotsvm.Google}, diff.Options{Dialect: robotsvm.Exact}
	for _, c := range []struct {
		old, new string
		opts     diff.Options
		want     string
	}{
		// Who is concerned.
		{old: all + "Disallow: /a", new: all + "Disallow: /a\nUser-agent: B/1.0\nuser-agent: c\nDisallow: /b", want: "[B c] /b 0>5, [B c] /a 2>0"},
		{old: "User-agent: a\nDisallow: /", new: "User-agent: A\nDisallow: /*"},
		{old: "User-agent: a\nDisallow: /", new: "User-agent: b\nDisallow: /", want: "[a] / 2>0, [b] / 0>2"},
		{old: "User-agent: ExampleBot\nDisallow: /", new: all + "Disallow: /", want: "[*] / 0>2"},
		{old: "User-agent: a\nDisallow: /x\nUser-agent: b\nDisallow: /", new: "User-agent: a\nUser-agent: b\nDisallow: /", want: "[a] / 0>3"},
		{old: "User-agent: a\n" + all + "Allow: /x\nUser-agent: a\nAllow: /y", new: all + "Disallow: /z", want: "[* a] /z 0>2"},
		{old: "User-agent: a\nAllow: /z$", new: all + "Disallow: /z", want: "[*] /z 0>2, [a] /zx 0>2, [a] /z 2>2"},
		{all, all + "Disallow: /\nUser-agent: a\nDisallow: /a", diff.Options{Agents: []string{"b", "A", "*", "B"}}, "[A] /a 0>4, [b *] / 0>2"},
		{"", "User-agent: MJ12bot\nDisallow: /", google, "[MJ] / 0>2"},
		{"", "User-agent: a b\nDisallow: /", exact, ""},

		// Dialects, and the ways in which files are saved.
		{old: all + "Allow: /\nDisallow: /*", new: all + "Disallow: /robots.txt$"},
		{all + "Allow: /\nDisallow: /*", all, google, "[*] / 3>0"},
		{all, all + "Disallow: /robots.txt$", google, "[*] /robots.txt 0>2"},
		{all, all + "Disallow: //a", google, "[*] //a 0>2"},
		{old: all + "Disallow: /é~", new: "\uFEFFUSER-AGENT : *\r\n\r\n disalow:/%c3%a9%7e # x\r"},
		{old: all + "Disallow: /", new: "\xff\xfe" + strings.Join(strings.Split(all+"Disallow: /", ""), "\x00") + "\x00"},

		// Witnesses look like URLs.
		{old: all + "Allow: /*?", new: all + "Disallow: /*.css", want: "[*] /x.css 0>2, [*] /x.css? 2>2"},
		{old: all, new: all + "Disallow: /*&page=*&\nDisallow: /a b/*/é$", want: "[*] /?x&page=x& 0>2, [*] /a%20b/x/%C3%A9 0>3"},

		// Other records.
		{old: all + "Crawl-delay: 10\nCrawl-delay: 1", new: all + "Crawl-delay: x\nCrawl-delay: 10.0"},
		{old: all + "Crawl-delay: 0", new: all, want: "[*] Crawl-delay 0>"},
		{old: all + "Crawl-delay: .5\nUser-agent: a\nAllow: /", new: all + "User-agent: a\nCrawl-delay: 2\nAllow: /", want: "[*] Crawl-delay 0.5>2, [a] Crawl-delay >2"},
		{old: "Sitemap: a\nSitemap: b\nSitemap: b", new: "sitemap: b\nSitemap:\nSitemap: a\nHost: h"},
		{old: "Sitemap: a", new: "Sitemap: b\nSitemap: c", want: "[] Sitemap a>, [] Sitemap >b, [] Sitemap >c"},
		{old: "Content-Signal: a=b\nUser-agent: a", new: "User-agent: a\ncontent-signal: a=b\nContent-Usage: c", want: "[*] Content-Signal a=b>, [a] Content-Usage >c"},
	} {
		if report := compare(t, c.old, c.new, c.opts); summary(report) != c.want || report.Same() != (c.want == "") {
			t.Errorf("%q to %q:\n got %s\nwant %s", c.old, c.new, summary(report), c.want)
		}
	}
}

func TestErrors(t *testing.T) {
	for want, opts := range map[error]diff.Options{robotsvm.ErrTooLarge: {MaxSize: 3}, robotsvm.ErrToken: {Agents: []string{"*", "a b"}}} {
		if _, err := diff.Compare(t.Context(), nil, []byte("four"), opts); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if _, err := diff.Compare(t.Context(), nil, nil, diff.Options{Dialect: 3}); err == nil {
		t.Error("an unknown dialect is no error")
	}
}

func TestBudget(t *testing.T) {
	// Whatever the budget, what is missing from the report is said to be undecided.
	old, new := all+"Allow: /*a*b\nDisallow: /*c\nCrawl-delay: 1\nUser-agent: a\nDisallow: /a", all+"Disallow: /*b*a\nAllow: /*d"
	full := compare(t, old, new, diff.Options{})
	for steps := -1; steps < full.Steps; steps += 7 {
		if r := compare(t, old, new, diff.Options{MaxSteps: steps}); r.Undecided == nil || r.Same() {
			t.Fatalf("%d steps of %d: %s", steps, full.Steps, summary(r))
		}
	}
	if r := compare(t, old, new, diff.Options{MaxSteps: 16 * full.Steps}); summary(r) != summary(full) {
		t.Errorf("got %s, want %s", summary(r), summary(full))
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, _ := diff.Compare(ctx, []byte(old), []byte(new), diff.Options{}); summary(r) != "[* a] ? 0>0" {
		t.Errorf("cancelled: %s", summary(r))
	}
}

// TestNoStranger has patterns that leave no octet to stand for a star.
func TestNoStranger(t *testing.T) {
	body := all + "Disallow: /"
	for c := range 256 {
		body += fmt.Sprintf("%%%02X", c)
	}
	if got := summary(compare(t, body, body+"\nAllow: /*a", diff.Options{})); got != "[*] ? 0>0" {
		t.Error(got)
	}
}
