package crawl

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/fuzz/trial"
)

func TestTransportChecksRedirects(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			io.WriteString(w, robots)
		case "/moved":
			http.Redirect(w, r, "/private?a", http.StatusFound)
		case "/private":
			t.Error("a disallowed page was fetched")
		}
	})
	client := &http.Client{Transport: newCache(t, Config{}).Transport(nil)}
	if resp, err := client.Get(url + "/open"); err != nil {
		t.Error(err)
	} else {
		resp.Body.Close()
	}
	_, err := client.Get(url + "/moved")
	if refused, ok := errors.AsType[*DisallowedError](err); !ok || refused.URL != url+"/private?a" || refused.Decision.Line != 2 {
		t.Errorf("got %v", err)
	}
}

const fussy = `User-agent: *
Disallow: /private
Disallow: /wiki/Café_(old)
Disallow: /sent/%C3%A9%28
Disallow: //a
Disallow: /*?b%20c
Disallow: /end/$
`

// verdicts returns a function that asks about a URL in every way, and fails if they differ.
func verdicts(tb testing.TB, d robotsvm.Dialect) func(t *testing.T, url string) robotsvm.Decision {
	site := &fakeSite{status: 200, body: fussy}
	cache := newCache(tb, Config{Dialect: d, Transport: site})
	return func(t *testing.T, url string) robotsvm.Decision {
		t.Helper()
		want, err := cache.Decide(t.Context(), url)
		allowed, _ := cache.Allowed(t.Context(), url)
		if result, _ := cache.Peek(url); err != nil || allowed != want.Allowed || result.Decide(url) != want {
			t.Fatalf("%v, %q: Decide gives %+v, %v; Allowed %v; Peek %+v", d, url, want, err, allowed, result.Decide(url))
		}
		errs := []error{cache.Wait(t.Context(), url)}
		if req, err := http.NewRequest("GET", url, nil); err == nil {
			_, err = cache.Transport(site).RoundTrip(req)
			errs = append(errs, err)
		}
		for _, err := range errs {
			if refused, ok := err.(*DisallowedError); want.Allowed != (err == nil) || err != nil && (!ok || refused.Decision != want) {
				t.Fatalf("%v, %q: Decide gives %+v; Wait and the transport %v", d, url, want, errs)
			}
		}
		return want
	}
}

var fussyLines = map[string]int{
	"": 0, "?a": 0, "/open": 0, "/open/../still": 0, "/a?/../private": 0, "/a#/../private": 0, "/100%": 0, "/sent/é(%": 0, "/a/..%2Fprivate": 0,
	"/open/../private": 2, "/x/%2e%2e/private": 2, "/./private": 2, "/private/../open": 2, "/é/..%2Fprivate": 2, "/100%/../private": 2,
	"/sent/é(": 4, "/x/../sent/é(": 4, "//a/b": 5, "/x/..//a": 5, "?b%20c": 6, "/end/x/..": 7,
}

func TestOneVerdictOnOneURL(t *testing.T) {
	for _, d := range trial.Dialects {
		ask := verdicts(t, d)
		for tail, line := range fussyLines {
			if got := ask(t, "https://u;v@example.com"+tail); got.Line != line || got.Allowed != (line == 0) {
				t.Errorf("%v, %s: got %+v, want line %d", d, tail, got, line)
			}
		}
		// Google compares the raw é with the escaped one, and so finds no match.
		if got := ask(t, "https://example.com/wiki/Café_(old)"); got.Allowed != (d == robotsvm.Google) {
			t.Errorf("%v: got %+v", d, got)
		}
	}
}

func FuzzOneVerdict(f *testing.F) {
	for tail := range fussyLines {
		f.Add([]byte(strings.TrimPrefix(tail, "/")))
	}
	standard, google := verdicts(f, robotsvm.Standard), verdicts(f, robotsvm.Google)
	f.Fuzz(func(t *testing.T, path []byte) {
		standard(t, "https://example.com/"+string(path))
		google(t, "https://example.com/"+string(path))
	})
}

func TestURLsBuiltByHand(t *testing.T) {
	for _, d := range trial.Dialects {
		site := &web{handler: func(w http.ResponseWriter, r *http.Request) {
			if r.Host == "shut.example" {
				io.WriteString(w, "User-agent: *\nDisallow: /\n")
			}
			io.WriteString(w, robots+"Disallow: /a%3Fb")
		}}
		guarded := newCache(t, Config{Dialect: d, Transport: site}).Transport(site)
		for u, allowed := range map[url.URL]bool{
			{Path: "/open", RawPath: "/private"}: true, {Path: "/private", RawPath: "/open"}: false, {Path: "/a?b", RawPath: "/a?b"}: false,
			{Path: "private"}: false, {Path: "/open", Opaque: "/private"}: false, {Opaque: "//example.com/open"}: true, {Opaque: "//shut.example/open"}: false,
		} {
			u.Scheme, u.Host = "https", "example.com"
			if _, err := guarded.RoundTrip(&http.Request{URL: &u}); (err == nil) != allowed {
				t.Errorf("%v, %#v: got %v", d, u, err)
			}
		}
	}
}

func TestHostField(t *testing.T) {
	var fetches []string
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == robotsPath && r.Host == "moved.example":
			http.Redirect(w, r, "http://moved.example/file", http.StatusFound)
		case r.URL.Path == robotsPath || r.URL.Path == "/file":
			fetches = append(fetches, r.Host)
			io.WriteString(w, "User-agent: *\nDisallow: /"+r.Host)
		}
	})
	cache, address := newCache(t, Config{}), strings.TrimPrefix(server, "http://")
	hosts := []string{address, "a.example", "b.example:81", "moved.example"}
	for _, host := range hosts {
		for _, path := range hosts {
			req, _ := http.NewRequest("GET", server+"/"+path, nil)
			req.Host = host
			resp, err := cache.Transport(nil).RoundTrip(req)
			if _, refused := err.(*DisallowedError); refused != (host == path) || !refused && err != nil {
				t.Errorf("Host %s, /%s: got %v", host, path, err)
			} else if err == nil {
				resp.Body.Close()
			}
		}
	}
	if _, known := cache.Peek("http://a.example/"); known || !slices.Equal(fetches, hosts) {
		t.Errorf("fetched %v; one server's answer stands for the site: %v", fetches, known)
	}
	for _, host := range []string{"a.example/x", "u@a.example", "a b"} {
		req, _ := http.NewRequest("GET", server, nil)
		req.Host = host
		if _, err := cache.Transport(nil).RoundTrip(req); !errors.Is(err, ErrInvalidURL) {
			t.Errorf("Host %s: got %v", host, err)
		}
	}
}

func TestRefusalSaysWhenToAskAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newCache(t, Config{Transport: &fakeSite{status: 503, retryAfter: "600"}})
		const url = "https://me:secret@example.com/a"
		for _, err := range []error{cache.Wait(t.Context(), url), get(t.Context(), cache.Transport(&fakeSite{}), url)} {
			refused, ok := errors.AsType[*DisallowedError](err)
			if !ok || refused.Decision.Reason != robotsvm.ReasonUnreachable || time.Until(refused.Expires) != 10*time.Minute ||
				strings.Contains(refused.URL, "secret") || !strings.HasSuffix(refused.URL, "example.com/a") {
				t.Errorf("got %+v, %v", refused, err)
			}
		}
	})
}

func TestPageTimeoutCoversTheBody(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/drip" {
			repeating("#", time.Millisecond, false)(w, r)
		}
		w.(http.Flusher).Flush()
		io.WriteString(w, robots)
	})
	for path, timeout := range map[string]time.Duration{"/drip": 100 * time.Millisecond, "/page": time.Minute} {
		resp, err := (&http.Client{Transport: newCache(t, Config{PageTimeout: timeout}).Transport(nil)}).Get(server + path)
		if err == nil {
			_, err = io.ReadAll(resp.Body)
			resp.Body.Close()
		}
		if path == "/drip" && !errors.Is(err, context.DeadlineExceeded) || path == "/page" && err != nil {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestTransportReleasesWhatItHolds(t *testing.T) {
	var sent context.Context
	guarded := newCache(t, Config{PageTimeout: time.Hour, Transport: &fakeSite{status: 200, body: robots}}).Transport(roundTripper(func(r *http.Request) (*http.Response, error) {
		if sent = r.Context(); r.URL.Path == "/fails" {
			return nil, io.EOF
		}
		return &http.Response{StatusCode: 200, Body: http.NoBody}, nil
	}))
	for _, path := range []string{"fails", "works"} {
		if get(t.Context(), guarded, page+path); sent.Err() == nil {
			t.Errorf("%s: the time-out runs on", path)
		}
	}
	body := new(closeCounter)
	if guarded.RoundTrip(httptest.NewRequest("POST", page+"private", body)); body.closed != 1 {
		t.Error("the body of a refused request is open")
	}
}
