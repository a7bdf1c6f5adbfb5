package integration

// This file builds both forms of the page, and puts a host before them that can fail.

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"path/filepath"
	"sync"
	"testing"
)

// A form is a way to run the page.
type form struct {
	http.Handler
	folder string // of the static site
}

// forms start each as a user would.
var forms = map[string]func(testing.TB) form{
	"served": func(tb testing.TB) form {
		binary := filepath.Join(tb.TempDir(), "robotsvm.exe")
		mustRun(tb, "..", "go", "build", "-o", binary, "./cmd/robotsvm")
		address, _ := url.Parse(startProgram(tb, `^(http://\S+)`, binary, "serve", "--addr", "127.0.0.1:0"))
		proxy := httputil.NewSingleHostReverseProxy(address)
		proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // the page broke off a question
		return form{Handler: proxy}
	},
	"wasm": func(tb testing.TB) form {
		folder := filepath.Join(tb.TempDir(), "site")
		mustRun(tb, "..", "go", "run", "./cmd/site", folder)
		files := http.FileServer(http.Dir(folder))
		return form{http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-cache")
			w.Header().Set("Content-Security-Policy", staticPolicy)
			if path.Ext(r.URL.Path) == ".wasm" {
				w.Header().Set("Content-Type", "application/octet-stream")
			}
			files.ServeHTTP(w, r)
		}), folder}
	},
}

// staticPolicy is the least that docs/page.md asks of a host.
const staticPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"

// A host serves a form of the page from a folder, to one tab.
type host struct {
	form
	url string

	mu       sync.Mutex
	faults   map[string]http.HandlerFunc // by the file's name
	requests map[string]int
}

func newHost(tb testing.TB, f form) *host {
	h := &host{form: f, faults: map[string]http.HandlerFunc{}, requests: map[string]int{}}
	server := httptest.NewServer(http.StripPrefix("/folder", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		h.mu.Lock()
		fault := h.faults[name]
		h.requests[name]++
		h.mu.Unlock()
		if fault == nil {
			fault = f.ServeHTTP
		}
		fault(w, r)
	})))
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	h.url = server.URL + "/folder/"
	return h
}

// set makes a handler answer for a file, or the form again if it is nil.
func (h *host) set(name string, fault http.HandlerFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults[name] = fault
}

func (h *host) count(name string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.requests[name]
}

// engine names what the page needs for an answer.
func (h *host) engine() string {
	if h.folder == "" {
		return "answer"
	}
	return "robotsvm.wasm"
}

// stall holds back a file until the function that it returns is called.
func (h *host) stall(name string) (release func()) {
	released := make(chan struct{})
	h.set(name, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // only then is a closed connection noticed
		r.Body = io.NopCloser(bytes.NewReader(body))
		select {
		case <-released:
			h.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	return func() { close(released) }
}

// cut sends the first half of a file, as if that were all, and lets browsers keep it.
func (h *host) cut(w http.ResponseWriter, r *http.Request) {
	whole := httptest.NewRecorder()
	h.ServeHTTP(whole, r)
	w.Header().Set("Cache-Control", "max-age=3600")
	w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
}
