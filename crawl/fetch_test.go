package crawl

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/robotsvm/robotsvm"
)

const robots = "User-agent: *\nDisallow: /private\n"

func newCache(tb testing.TB, config Config) *Cache {
	tb.Helper()
	config.Token = "ExampleBot"
	c, err := New(config)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func serve(t *testing.T, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, robots, code) }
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
		"200":            {handler: status(200), want: file},
		"401":            {handler: status(401), want: unavailable},
		"404":            {handler: status(404), want: unavailable},
		"429":            {handler: status(429), want: unreachable},
		"503":            {handler: status(503), want: unreachable},
		"five redirects": {handler: redirects(5), want: file},
		"six redirects":  {handler: redirects(6), want: unavailable},
		"redirect loop":  {handler: http.RedirectHandler("/robots.txt", http.StatusFound).ServeHTTP, want: unavailable},
		"no location":    {handler: status(302), want: unreachable},
		"other scheme":   {handler: http.RedirectHandler("gopher://localhost/", http.StatusFound).ServeHTTP, want: unreachable},
		"slow drip":      {handler: repeating("#", 10*time.Millisecond, false), want: unreachable},
		"endless body":   {handler: repeating(strings.Repeat("#\n", 1<<15), 0, false), want: file, truncated: true},
		"gzip bomb":      {handler: repeating(strings.Repeat("\x00", 1<<20), 0, true), want: file, truncated: true},
		"closed early":   {handler: cutShort(false), want: unreachable},
		"reset":          {handler: cutShort(true), want: unreachable},
		"unasked brotli": {handler: func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "br") }, want: unreachable},
	} {
		t.Run(name, func(t *testing.T) {
			config := Config{Policy: Policy{MaxSize: 1 << 20}}
			if name == "slow drip" {
				config.Timeout = 200 * time.Millisecond
			}
			cache, url := newCache(t, config), serve(t, c.handler)+"/private"
			d, err := cache.Decide(t.Context(), url)
			result, _ := cache.Get(t.Context(), url)
			if err != nil || d.Reason != c.want || d.Allowed != (c.want == unavailable) || result.Truncated != c.truncated {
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

func TestHopsCarryOnlyTheUserAgent(t *testing.T) {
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
		trips++
		return http.DefaultTransport.RoundTrip(r)
	})})
	onFirst, _ := cache.Allowed(t.Context(), strings.Replace(first, "//", "//me:secret@", 1)+"/private")
	onSecond, _ := cache.Allowed(t.Context(), second+"/private")
	const header = "map[User-Agent:[ExampleBot/1.0]]"
	if diff := cmp.Diff([]string{"/robots.txt" + header, "/moved" + header, "/robots.txt" + header}, hops); diff != "" || trips != 3 {
		t.Errorf("%d trips (-want +got):\n%s", trips, diff)
	}
	if onFirst || !onSecond {
		t.Errorf("allowed on the first origin %v, on the second %v; the rules bind only the first", onFirst, onSecond)
	}
}

func TestThousandGoroutines(t *testing.T) {
	var requests atomic.Int32
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		time.Sleep(20 * time.Millisecond)
		io.WriteString(w, robots)
	})
	cache := newCache(t, Config{})
	var wg sync.WaitGroup
	for range 1000 {
		wg.Go(func() {
			if d, err := cache.Decide(t.Context(), url+"/private"); d.Line != 2 || err != nil {
				t.Errorf("got %+v, %v", d, err)
			}
		})
	}
	wg.Wait()
	if requests.Load() != 1 || cache.Stats().Fetches != 1 {
		t.Errorf("%d requests, %+v", requests.Load(), cache.Stats())
	}
}

// A fakeNetwork resolves and dials in memory. It opens no socket.
type fakeNetwork struct {
	names    map[string]string // to an address
	location string            // where start.example redirects to

	mu      sync.Mutex
	dialled []string
}

func (n *fakeNetwork) resolve(_ context.Context, _, host string) ([]netip.Addr, error) {
	if address, ok := n.names[host]; ok {
		host = address
	}
	addr, err := netip.ParseAddr(host)
	return []netip.Addr{addr}, err
}

type fakeConn struct {
	net.Conn
	peer netip.Addr
}

func (c fakeConn) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(c.peer, 80))
}

func (n *fakeNetwork) dial(ctx context.Context, _, address string) (net.Conn, error) {
	host, _, _ := net.SplitHostPort(address)
	addrs, err := n.resolve(ctx, "ip", host)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.dialled = append(n.dialled, addrs[0].String())
	client, server := net.Pipe()
	go func() {
		for requests := bufio.NewReader(server); ; {
			r, err := http.ReadRequest(requests)
			if err != nil {
				return
			}
			if r.Host == "start.example" {
				fmt.Fprintf(server, "HTTP/1.1 302 Found\r\nLocation: %s\r\nContent-Length: 0\r\n\r\n", n.location)
			} else {
				fmt.Fprintf(server, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(robots), robots)
			}
		}
	}()
	return fakeConn{client, addrs[0]}, err
}

func TestRedirectGuard(t *testing.T) {
	const public = "203.0.113.1"
	try := func(from, to, location string) (refused bool) {
		network := &fakeNetwork{names: map[string]string{"start.example": from, "next.example": to}, location: location}
		var failure error
		cache := newCache(t, Config{OnFetch: func(_ string, o Outcome) { failure = o.Err }})
		cache.dialers = newDialers(network.resolve, network.dial)
		cache.Get(t.Context(), "http://next.example") // leaves a connection in the pool
		d, _ := cache.Decide(t.Context(), "http://start.example/private")
		refused = errors.Is(failure, ErrPrivateRedirect)
		if refused && (d.Reason != robotsvm.ReasonUnreachable || len(network.dialled) != 2) || !refused && d.Line != 2 {
			t.Errorf("%s to %s: got %+v, %v, after dialling %v", from, to, d, failure, network.dialled)
		}
		return refused
	}
	for _, private := range []string{
		"127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0",
		"::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1",
	} {
		if !try(public, private, "http://next.example/") || !try(public, private, "http://"+net.JoinHostPort(private, "80")) {
			t.Errorf("a redirect to %s was followed", private)
		}
		if try(private, private, "http://next.example/") {
			t.Errorf("a redirect within %s was refused", private)
		}
	}
	if try(public, "2001:db8::1", "http://next.example/") || try(public, "203.0.113.2", "http://next.example/") {
		t.Error("a redirect to a public address was refused")
	}
}

// FuzzResponse checks that no response is an error, and that only a complete 2xx, a 3xx or a 4xx allows.
func FuzzResponse(f *testing.F) {
	f.Add([]byte("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1b\r\nUser-agent: *\nAllow: /\nA: b\r\n0\r\n\r\n"))
	f.Add([]byte("HTTP/1.1 503 No\r\nRetry-After: 99999999999999999999\r\n\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		resp, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(data)), nil)
		if err != nil {
			return
		}
		policy := Policy{Token: "a", MaxSize: 24}
		o := policy.Read(resp)
		result, err := policy.Interpret(o, Result{})
		if err != nil || len(o.Body) > 24 || (o.Err != nil || o.Status >= 500) && result.Rules.Allowed("/") {
			t.Fatalf("%q: got %+v, %+v, %v", data, o, result, err)
		}
		if delay := retryDelay(len(data), o.Header); delay < firstBackOff || delay > MaxTTL {
			t.Fatalf("%q: retry after %v", data, delay)
		}
	})
}
