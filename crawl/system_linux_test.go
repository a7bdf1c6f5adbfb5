package crawl

import (
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func init() {
	openDescriptors = func() int {
		open, _ := os.ReadDir("/proc/self/fd")
		return len(open)
	}
}

func TestOutOfDescriptors(t *testing.T) {
	url := serve(t, text(robots))
	cache := newCache(t, Config{})
	var limit syscall.Rlimit
	if err := errors.Join(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit), syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})); err != nil {
		t.Fatal(err)
	}
	_, err := cache.Allowed(t.Context(), url)
	lookUpIsOurs := isOwnFault(&net.DNSError{Err: "no such host"})
	syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	if ok, _ := cache.Allowed(t.Context(), url); !errors.Is(err, syscall.EMFILE) || !lookUpIsOurs || !ok {
		t.Errorf("got %v, %v, and then %v", err, lookUpIsOurs, ok)
	}
}

// TestTLS runs itself again, trusting the test server, and fetches from that directly and through a tunnel.
func TestTLS(t *testing.T) {
	if site, proxy, ok := strings.Cut(os.Getenv("ROBOTSVM_TEST_CHILD"), " "); ok {
		tunnel := &http.Transport{Proxy: func(*http.Request) (*url.URL, error) { return url.Parse(proxy) }}
		for url, next := range map[string]*http.Transport{site: {}, "https://example.com": tunnel} {
			err := get(t.Context(), newCache(t, Config{}).Transport(next), url+"/private")
			if refused, ok := errors.AsType[*DisallowedError](err); !ok || refused.Decision.Line != 2 {
				t.Errorf("%s: got %v", url, err)
			}
		}
		return
	}
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if redirects(1)(w, r); r.ProtoMajor != 2 {
			t.Errorf("a fetch by %s", r.Proto)
		}
	}))
	site.EnableHTTP2 = true
	site.StartTLS()
	defer site.Close()
	proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		client, _, _ := w.(http.Hijacker).Hijack()
		server, _ := net.Dial("tcp", site.Listener.Addr().String())
		defer client.Close()
		defer server.Close()
		io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(client, server)
		io.Copy(server, client)
	})
	roots := filepath.Join(t.TempDir(), "roots.pem")
	os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o666)
	rerun(t, site.URL+" "+proxy, "SSL_CERT_FILE="+roots)
}
