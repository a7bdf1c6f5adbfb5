package crawl

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/robotsvm/robotsvm"
)

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, robots, code) }
}

// labelled sends body with a Content-Encoding line for each label.
func labelled(body string, labels ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Encoding"] = labels
		io.WriteString(w, body)
	}
}

// redirects answers with n redirects, and then with the file.
func redirects(n int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if len(r.URL.RawQuery) < n {
			http.Redirect(w, r, "/x?"+r.URL.RawQuery+"a", http.StatusFound)
		} else {
			io.WriteString(w, robots)
		}
	}
}

// repeating sends the file and then a piece, again and again until the client leaves.
func repeating(piece string, pause time.Duration, compress bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body := io.Writer(w)
		if compress {
			w.Header().Set("Content-Encoding", "gzip")
			body = gzip.NewWriter(w)
		}
		for io.WriteString(body, robots); r.Context().Err() == nil; time.Sleep(pause) {
			io.WriteString(body, piece)
			w.(http.Flusher).Flush()
		}
	}
}

func cutShort(reset bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\nUser-agent: *\n")
		if reset {
			conn.(*net.TCPConn).SetLinger(0)
		}
		conn.Close()
	}
}

func TestFaults(t *testing.T) {
	const file, unavailable, unreachable = robotsvm.ReasonRule, robotsvm.ReasonUnavailable, robotsvm.ReasonUnreachable
	for name, c := range map[string]struct {
		handler   http.HandlerFunc
		want      robotsvm.Reason
		truncated bool
	}{
		"200":                {handler: status(200), want: file},
		"401":                {handler: status(401), want: unavailable},
		"404":                {handler: status(404), want: unavailable},
		"429":                {handler: status(429), want: unreachable},
		"503":                {handler: status(503), want: unreachable},
		"five redirects":     {handler: redirects(5), want: file},
		"six redirects":      {handler: redirects(6), want: unavailable},
		"redirect loop":      {handler: http.RedirectHandler("/robots.txt", http.StatusFound).ServeHTTP, want: unavailable},
		"no location":        {handler: status(302), want: unreachable},
		"other scheme":       {handler: http.RedirectHandler("gopher://localhost/", http.StatusFound).ServeHTTP, want: unreachable},
		"slow drip":          {handler: repeating("#", 10*time.Millisecond, false), want: unreachable},
		"endless body":       {handler: repeating(strings.Repeat("#\n", 1<<15), 0, false), want: file, truncated: true},
		"gzip bomb":          {handler: repeating(strings.Repeat("\x00", 1<<20), 0, true), want: file, truncated: true},
		"closed early":       {handler: cutShort(false), want: unreachable},
		"reset":              {handler: cutShort(true), want: unreachable},
		"no brotli":          {handler: labelled(robots, "br"), want: unreachable},
		"gzip twice":         {handler: labelled(pack(robots, "gzip", "gzip"), "gzip", "gzip"), want: file},
		"gzip and a newline": {handler: labelled(pack(robots, "gzip")+"\n", "gzip"), want: file},
		"empty gzip":         {handler: labelled("", "gzip"), want: robotsvm.ReasonNoRule},
		"407 from no proxy":  {handler: status(407), want: unavailable},
		"206":                {handler: status(206), want: unreachable},
		"304":                {handler: status(304), want: unreachable},
		"spaces in Location": {handler: func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/a b" || r.URL.RawQuery != "c%20d=%C3%A9%20" {
				w.Header().Set("Location", "/a b?c d=é%20#100%")
				w.WriteHeader(http.StatusFound)
			}
			io.WriteString(w, robots)
		}, want: file},
		"wants Accept": {handler: func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Accept") == "" {
				w.WriteHeader(http.StatusNotAcceptable)
			}
			io.WriteString(w, robots)
		}, want: file},
	} {
		t.Run(name, func(t *testing.T) {
			config := Config{MaxSize: 1 << 20}
			if name == "slow drip" {
				config.Timeout = 200 * time.Millisecond
			}
			cache, url := newCache(t, config), serve(t, c.handler)+"/private"
			d, err := cache.Decide(t.Context(), url)
			result, _ := cache.Get(t.Context(), url)
			if err != nil || d.Reason != c.want || d.Allowed != (c.want != file && c.want != unreachable) || result.Truncated != c.truncated {
				t.Errorf("got %+v, %+v, %v", d, result, err)
			}
		})
	}
}

func TestTruncationKeepsWholeLines(t *testing.T) {
	const whole = robots + "Allow: /private/one\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)
	for body, width := range map[string]int{whole: 1, utf16: 2} {
		for size := len(body) - 19*width; size <= len(body); size++ {
			result, err := Policy{Token: "a", MaxSize: size}.Interpret(Outcome{Status: 200, Body: []byte(body)}, Result{})
			if cut := size < len(body); err != nil || result.Truncated != cut || result.Rules.Allowed("/private/one") == cut {
				t.Errorf("%d of %d bytes: got %+v, %v", size, len(body), result, err)
			}
		}
	}
}

func TestHopsCarryNoCredentials(t *testing.T) {
	var hops []string
	record := func(r *http.Request) {
		r.Header.Del("Accept-Encoding")
		hops = append(hops, fmt.Sprint(r.URL.Path, r.Header))
	}
	second := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if record(r); r.URL.Path == "/robots.txt" {
			w.WriteHeader(404)
		}
		io.WriteString(w, robots)
	})
	first := serve(t, func(w http.ResponseWriter, r *http.Request) {
		record(r)
		http.SetCookie(w, &http.Cookie{Name: "a", Value: "b"})
		http.Redirect(w, r, strings.Replace(second, "//", "//u:p@", 1)+"/moved", http.StatusTemporaryRedirect)
	})
	var trips int
	cache := newCache(t, Config{UserAgent: "ExampleBot/1.0", Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		if trips++; r.URL.User != nil {
			t.Errorf("a hop to %s", r.URL)
		}
		return http.DefaultTransport.RoundTrip(r)
	})})
	onFirst, _ := cache.Allowed(t.Context(), strings.Replace(first, "//", "//me:secret@", 1)+"/private")
	onSecond, _ := cache.Allowed(t.Context(), second+"/private")
	const header = "map[Accept:[text/plain, */*;q=0.8] User-Agent:[ExampleBot/1.0]]"
	if diff := cmp.Diff([]string{"/robots.txt" + header, "/moved" + header, "/robots.txt" + header}, hops); diff != "" || trips != 3 {
		t.Errorf("%d trips (-want +got):\n%s", trips, diff)
	}
	if onFirst || !onSecond {
		t.Errorf("allowed on the first origin %v, on the second %v; the rules bind only the first", onFirst, onSecond)
	}
}

// FuzzResponse checks that no response is an error, and that only a complete 2xx, a 3xx or a 4xx allows.
func FuzzResponse(f *testing.F) {
	f.Add([]byte("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1b\r\nUser-agent: *\nAllow: /\nA: b\r\n0\r\n\r\n"))
	for _, coding := range codings {
		f.Add([]byte("HTTP/1.1 200 OK\r\nContent-Encoding: " + coding + ", gzip\r\n\r\n" + pack(robots, coding, "gzip")))
	}
	f.Add([]byte("HTTP/1.1 503 No\r\nRetry-After: 99999999999999999999\r\n\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		resp, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(data)), nil)
		if err != nil {
			return
		}
		policy := Policy{Token: "a", MaxSize: 24}
		o := policy.Read(resp)
		result, err := policy.Interpret(o, Result{})
		if err != nil || len(o.Body) > 24 || (o.Err != nil || o.Status >= 500 || o.Status == 206 || o.Status == 304) && result.Rules.Allowed("/") {
			t.Fatalf("%q: got %+v, %+v, %v", data, o, result, err)
		}
		if delay := (backOff{Failures: len(data)}).next(o).Retry.Sub(o.Time); delay < firstBackOff || delay > MaxTTL {
			t.Fatalf("%q: retry after %v", data, delay)
		}
	})
}

func TestConditionalRefresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const date = "Fri, 31 Dec 1999 00:00:00 GMT"
		var (
			at, etag, body = "/a", `"1"`, robots
			picky          bool
			asked          []string
		)
		cache := newCache(t, Config{TTL: time.Hour, Transport: &web{handler: func(w http.ResponseWriter, r *http.Request) {
			match := r.Header.Get("If-None-Match")
			asked = append(asked, strings.TrimSpace(r.URL.Path+" "+match+" "+r.Header.Get("If-Modified-Since")))
			switch {
			case r.URL.Path != at:
				http.Redirect(w, r, at, http.StatusFound)
			case match != "" && picky:
				w.WriteHeader(http.StatusPreconditionFailed)
			case match == etag:
				w.WriteHeader(http.StatusNotModified)
			default:
				w.Header().Set("ETag", etag)
				w.Header().Set("Last-Modified", date)
				io.WriteString(w, body)
			}
		}}})
		step := func(line int, want ...string) {
			t.Helper()
			asked = nil
			r, err := cache.Get(t.Context(), "https://example.com")
			if err != nil || r.Decide("/private").Line != line || r.Stale || time.Until(r.Expires) != time.Hour || !slices.Equal(asked[1:], want) || asked[0] != robotsPath {
				t.Errorf("got %+v, %v, after asking %q", r, err, asked)
			}
			time.Sleep(time.Hour)
		}
		step(2, "/a")
		step(2, `/a "1" `+date)
		step(2, `/a "1" `+date)
		etag, body = `"2"`, "\n"+robots
		step(3, `/a "1" `+date)
		at, body = "/b", "\n\n"+robots // another file, with the same validators
		step(4, "/b")
		picky = true
		step(4, `/b "2" `+date, "/b")
	})
}

func TestOwnFaultsAreNotStored(t *testing.T) {
	dial := func(errno syscall.Errno) error {
		return &net.OpError{Op: "dial", Err: os.NewSyscallError("socket", errno)}
	}
	for fault, ours := range map[error]bool{
		dial(syscall.EMFILE): true, dial(syscall.ENFILE): true, dial(syscall.EADDRNOTAVAIL): true, dial(syscall.ENOBUFS): true,
		&net.OpError{Op: "dial", Err: &net.DNSError{Err: dial(syscall.EMFILE).Error()}}: true,
		&net.OpError{Op: "proxyconnect", Err: dial(syscall.ECONNREFUSED)}:               true,

		dial(syscall.ECONNREFUSED): false, &net.DNSError{Err: "no such host"}: false, errors.New(syscall.EMFILE.Error()): false,
	} {
		next := fault
		cache := newCache(t, Config{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			if next != nil {
				return nil, next
			}
			return (&fakeSite{status: 200}).RoundTrip(r)
		})})
		first, err := cache.Allowed(t.Context(), "https://example.com/")
		next = nil
		if second, _ := cache.Allowed(t.Context(), "https://example.com/"); first || errors.Is(err, fault) != ours || second != ours {
			t.Errorf("%v: got %v, %v, and then %v", fault, first, err, second)
		}
	}
}

func TestOwnFaultAfterARedirectSparesTheSite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &web{handler: http.RedirectHandler("/moved", http.StatusFound).ServeHTTP}
		cache := newCache(t, Config{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			if r.URL.Path != robotsPath {
				return nil, syscall.EMFILE
			}
			return site.RoundTrip(r)
		})})
		cache.Get(t.Context(), page)
		cache.Get(t.Context(), page)
		wantGaps(t, site, page+"robots.txt", minGap)
	})
}

func TestDefaultsAndOddHeaders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked http.Header
		body := new(closeCounter)
		cache := newCache(t, Config{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			asked = r.Header
			return &http.Response{StatusCode: 200, Body: body, Header: http.Header{"Etag": {strings.Repeat("a", 257)}, "Last-Modified": {"a\nb"}}}, nil
		})})
		cache.Get(t.Context(), page)
		time.Sleep(MaxTTL)
		if cache.Get(t.Context(), page); len(asked) != 3 || asked.Get("User-Agent") != "ExampleBot" || body.closed != 2 || cache.config.MaxBytes != 256<<20 {
			t.Errorf("the second fetch sent %v; %d bodies were closed", asked, body.closed)
		}
	})
}
