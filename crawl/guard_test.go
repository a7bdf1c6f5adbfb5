package crawl

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "1.2.3.4 100.128.0.1 172.32.0.1 203.0.114.1 2a00::1 2001:200::1 ::ffff:1.2.3.4 64:ff9b::102:304 2002:102:304::1",
		false: `127.0.0.1 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 0.1.0.0 224.0.0.1 255.255.255.255 198.19.0.1
			192.0.0.1 192.0.2.1 198.51.100.1 203.0.113.1 192.88.99.1 ::1 :: ::a00:1 fe80::1%eth0 fec0::1 fd00::1 ff02::1 100::1 5f00::1
			::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1::1 2002:a00:1:: 2001::1 2001:2::1 2001:db8::1 3fff::1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: got %v", address, !want)
			}
		}
	}
}

// failureOf returns the error of the Outcome that a question about url causes.
func failureOf(t *testing.T, n network, ask func(*Cache) error) (failure error) {
	cache := newCache(t, Config{OnFetch: func(_ string, o Outcome) { failure = o.Err }})
	cache.network = n
	err := ask(cache)
	if refused, ok := errors.AsType[*DisallowedError](err); !ok || (refused.Decision.Line == 2) != (failure == nil) {
		t.Errorf("got %v after the outcome %v", err, failure)
	}
	return failure
}

// TestRedirectGuard lets loopback be public or private, in turn for each address that the guard checks.
func TestRedirectGuard(t *testing.T) {
	var reached atomic.Int32
	last := serve(t, func(w http.ResponseWriter, _ *http.Request) { reached.Add(1); io.WriteString(w, robots) })
	second := serve(t, http.RedirectHandler(last, http.StatusFound).ServeHTTP)
	first := serve(t, http.RedirectHandler(second, http.StatusFound).ServeHTTP)
	for _, c := range []struct {
		public  []bool // the last one holds for all that follow
		refused bool
	}{
		{[]bool{false}, false}, {[]bool{true}, false}, {[]bool{false, true}, false},
		{[]bool{true, false}, true}, {[]bool{false, true, false}, true}, {[]bool{true, true, true, false}, true},
	} {
		var checks atomic.Int32
		n := network{isPublic: func(netip.Addr) bool { return c.public[min(int(checks.Add(1)), len(c.public))-1] }}
		failure := failureOf(t, n, func(cache *Cache) error { return cache.Wait(t.Context(), first+"/private") })
		if errors.Is(failure, ErrPrivateRedirect) != c.refused || (reached.Swap(0) == 0) != c.refused {
			t.Errorf("%v: got %v", c.public, failure)
		}
	}
}

// proxyTo returns a transport whose proxy is a server that answers for every site itself.
func proxyTo(t *testing.T, h http.HandlerFunc) *http.Transport {
	proxy, _ := url.Parse(serve(t, h))
	transport := &http.Transport{Proxy: http.ProxyURL(proxy)}
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

func TestGuardBehindAProxy(t *testing.T) {
	var lookups []string
	names := network{isPublic: isPublic, lookup: func(_ context.Context, _, host string) (addrs []netip.Addr, _ error) {
		lookups = append(lookups, host)
		for address := range strings.FieldsSeq(map[string]string{"public.example": "1.2.3.4", "inside.example": "10.0.0.1", "both.example": "1.2.3.4 10.0.0.1"}[host]) {
			addrs = append(addrs, netip.MustParseAddr(address))
		}
		return addrs, nil
	}}
	refused := func(from, to string) bool {
		next := proxyTo(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == robotsPath {
				w.Header().Set("Location", "http://"+to+"/moved")
				w.WriteHeader(http.StatusFound)
			}
			io.WriteString(w, robots)
		})
		return errors.Is(failureOf(t, names, func(c *Cache) error { return get(t.Context(), c.Transport(next), "http://"+from+"/private") }), ErrPrivateRedirect)
	}
	if refused("public.example", "public.example:81") || lookups != nil {
		t.Errorf("a redirect within a host was refused, or looked up %v", lookups)
	}
	for to := range strings.FieldsSeq("inside.example INSIDE.example. both.example 10.0.0.2 127.0.0.1. １２７.0.0.1 [::1] [2002:a00:1::] localhost:81 a.localhost 127.1 0x7f000001 2130706433") {
		if !refused("public.example", to) || !refused("hidden.example", to) || !refused("1.2.3.5", to) || refused("10.0.0.1", to) {
			t.Errorf("a redirect to %s", to)
		}
	}
	if refused("public.example", "hidden.example") || refused("hidden.example", "1.2.3.4") || refused("inside.example", "10.0.0.2") || !refused("both.example", "10.0.0.2") {
		t.Error("a redirect between other kinds of host")
	}
}

func TestFetchInheritsOnlyTheProxy(t *testing.T) {
	var seen []string
	next := proxyTo(t, func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.Method+" "+r.RequestURI+" "+r.Header.Get("Authorization")+r.Header.Get("X-Secret"))
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	next.ProxyConnectHeader = http.Header{"X-Secret": {"yes"}}
	guarded := newCache(t, Config{}).Transport(next)
	get(t.Context(), guarded, "http://u:p@site.example/a")
	if _, refused := errors.AsType[*DisallowedError](get(t.Context(), guarded, "https://site.example/a")); !refused {
		t.Error("a site that the proxy cannot reach is not unreachable")
	}
	want := []string{"GET http://site.example/robots.txt ", "GET http://site.example/a Basic dTpw", "CONNECT site.example:443 "}
	if !slices.Equal(seen, want) {
		t.Errorf("the proxy saw %q", seen)
	}
}

func TestProxyFaultsAreNotStored(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	socks, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socks.Close()
	go func() {
		for conn, err := socks.Accept(); err == nil; conn, err = socks.Accept() {
			conn.Write([]byte{5, 0xff}) // no way to log in is acceptable
			io.Copy(io.Discard, conn)
			conn.Close()
		}
	}()
	for name, next := range map[string]*http.Transport{
		"socks": {Proxy: http.ProxyURL(&url.URL{Scheme: "socks5", Host: socks.Addr().String()})},
		"407": proxyTo(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Proxy-Authenticate", "Basic")
			w.WriteHeader(http.StatusProxyAuthRequired)
		}),
		"bare 407": proxyTo(t, status(http.StatusProxyAuthRequired)),
		"down":     {Proxy: func(*http.Request) (*url.URL, error) { return url.Parse(down.URL) }},
		"refuses":  {Proxy: func(*http.Request) (*url.URL, error) { return nil, io.EOF }},
	} {
		caches := []*Cache{newCache(t, Config{}), newCache(t, Config{Transport: next})}
		if name == "bare 407" || name == "refuses" {
			caches = caches[:1] // from another transport, these look like the site's
		}
		for _, cache := range caches {
			for _, url := range []string{"http://site.example/", "https://site.example/"} {
				err := get(t.Context(), cache.Transport(next), url)
				if _, ours := errors.AsType[ownFault](err); !ours || cache.Stats().Origins != 0 {
					t.Errorf("%s, %s: got %v, %+v", name, url, err, cache.Stats())
				}
			}
		}
	}
}

// TestProxyOfTheEnvironment runs itself again, since net/http reads the environment only once.
func TestProxyOfTheEnvironment(t *testing.T) {
	if os.Getenv("ROBOTSVM_TEST_CHILD") != "" {
		cache := newCache(t, Config{})
		cache.Get(t.Context(), "http://a.invalid/")
		get(t.Context(), cache.Transport(nil), "http://b.invalid/private")
		get(t.Context(), cache.Transport(&fakeSite{}), "http://c.invalid/private")
		return
	}
	var seen atomic.Int32
	proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) { seen.Add(1); io.WriteString(w, robots) })
	if rerun(t, "1", "HTTP_PROXY="+proxy, "http_proxy="+proxy, "NO_PROXY=", "no_proxy="); seen.Load() != 3 {
		t.Errorf("the proxy saw %d fetches", seen.Load())
	}
}

func TestConnectionsEndWithTheirFetch(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	for _, scheme := range []string{"http://", "https://"} {
		cache := newCache(t, Config{})
		go cache.Get(t.Context(), scheme+silent.Addr().String())
		conn, err := silent.Accept()
		if err != nil {
			t.Fatal(err)
		}
		cache.Close()
		conn.SetDeadline(time.Now().Add(connectTimeout / 2))
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the connection stayed open", scheme)
		}
		conn.Close()
	}
}
