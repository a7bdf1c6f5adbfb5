package crawl

import (
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm"
)

// reasonFor returns the reason for the verdict on /private after o.
func reasonFor(t *testing.T, o Outcome) robotsvm.Reason {
	t.Helper()
	result, err := Policy{Token: "a"}.Interpret(o, Result{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Rules.Decide("/private").Reason
}

func TestStatusRanges(t *testing.T) {
	for want, statuses := range map[robotsvm.Reason][]int{
		robotsvm.ReasonRule:        {200, 203, 299},
		robotsvm.ReasonUnavailable: {300, 400, 428, 430, 499},
		robotsvm.ReasonUnreachable: {-1, 0, 100, 103, 199, 206, 429, 500, 599, 600, 999},
	} {
		for _, status := range statuses {
			o := Outcome{Status: status, Header: http.Header{"Location": {"/x"}}, Body: []byte(robots)}
			if got := reasonFor(t, o); got != want || o.Failed() != (want == robotsvm.ReasonUnreachable) || o.IsRedirect() != (status == 300) {
				t.Errorf("status %d: got %v, failed %v, redirect %v", status, got, o.Failed(), o.IsRedirect())
			}
			if o.Err = io.ErrUnexpectedEOF; reasonFor(t, o) != robotsvm.ReasonUnreachable || o.IsRedirect() {
				t.Errorf("status %d with an error is no failure", status)
			}
		}
	}
}

func TestRedirectsThatCannotBeFollowed(t *testing.T) {
	for _, location := range []string{"", " ", "ftp://example.com/", "/100%", "http:x", "http://a b/", "http://a:99999/", "javascript:x"} {
		o := Outcome{Status: 302, Header: http.Header{"Location": {location}}}
		read := Policy{}.Read(&http.Response{StatusCode: o.Status, Header: o.Header})
		if reasonFor(t, o) != robotsvm.ReasonUnreachable || !o.Failed() || o.IsRedirect() || read.Err == nil {
			t.Errorf("%q is no failure", location)
		}
	}
}

func TestNotModified(t *testing.T) {
	policy, then := Policy{Token: "a"}, time.Unix(1e9, 0)
	interpret := func(last Result, status int) Result {
		then = then.Add(time.Hour)
		o := policy.Read(&http.Response{StatusCode: status, Header: http.Header{"Location": {"/x"}}, Body: io.NopCloser(strings.NewReader(robots))})
		o.Time = then
		r, _ := policy.Interpret(o, last)
		return r
	}
	if r := interpret(interpret(interpret(Result{}, 200), 503), 304); r.Stale || r.Fetched != then || r.Decide("/private").Line != 2 {
		t.Errorf("after a file: got %+v", r)
	}
	for _, last := range []Result{{}, interpret(Result{}, 404), interpret(Result{}, 503)} {
		if r := interpret(last, 304); r.Decide("/").Reason != robotsvm.ReasonUnreachable {
			t.Errorf("after %+v: got %+v", last, r)
		}
	}
}

func TestReadWithBadMaxSize(t *testing.T) {
	for _, size := range []int{-1, -2, math.MaxInt} {
		if o := (Policy{MaxSize: size}).Read(&http.Response{StatusCode: 200, Body: http.NoBody}); !o.Failed() || !strings.Contains(o.Err.Error(), "MaxSize") {
			t.Errorf("%d: got %+v", size, o)
		}
	}
}

func TestSitemaps(t *testing.T) {
	const file = "Sitemap: /a.xml\nSITEMAP: https://cdn.example/b c.xml?d e\nSitemap:\nUser-agent: other\nSitemap: c.xml # note\n" +
		"Sitemap: //example.com/a.xml\nSitemap: ftp://example.com/d\nSitemap: http://\nSitemap: https://example.com/cut"
	const absolute = "https://cdn.example/b%20c.xml?d%20e"
	for base, want := range map[string][]string{
		"https://example.com/moved/robots.txt":             {"https://example.com/a.xml", absolute, "https://example.com/moved/c.xml"},
		"https://example.com/" + strings.Repeat("a/", 300): {"https://example.com/a.xml", absolute, "https://example.com/c.xml"},
		"": {absolute},
	} {
		r, _ := Policy{Token: "a"}.Interpret(Outcome{Status: 200, Body: []byte(file), Truncated: true, URL: base}, Result{})
		if got := r.Sitemaps(); !slices.Equal(got, want) {
			t.Errorf("at %q: got %q, want %q", base, got, want)
		}
	}
}

func TestReadNotesTheURL(t *testing.T) {
	resp := &http.Response{StatusCode: 404, Request: httptest.NewRequest("GET", "https://me:secret@example.com/robots.txt", nil)}
	if o := (Policy{}).Read(resp); o.URL != "https://example.com/robots.txt" {
		t.Errorf("got %q", o.URL)
	}
}
