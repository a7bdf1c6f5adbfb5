// Package server serves the web page to a browser on the same machine.
package server

import (
	"context"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/cmd/internal/page"
	"github.com/robotsvm/robotsvm/cmd/internal/page/assets"
)

// policy repeats the one in index.html, less WebAssembly, and with what a meta element cannot say.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// maxQuestions bounds the questions that are in memory at once.
const maxQuestions = 4

// New returns the server. host is the name that it was asked to listen on, if any.
func New(host string) *http.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, assets.FS, "common/index.html")
	})
	for _, dir := range []string{"common", "served"} {
		names, _ := fs.Glob(assets.FS, dir+"/*") // the pattern is valid
		for _, name := range names {
			mux.HandleFunc("GET /"+path.Base(name), func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets.FS, name) })
		}
	}
	turns := make(chan struct{}, maxQuestions)
	mux.HandleFunc("POST /answer", func(w http.ResponseWriter, r *http.Request) {
		select {
		case turns <- struct{}{}:
			defer func() { <-turns }()
			answer(w, r)
		case <-r.Context().Done():
		}
	})

	return &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "no-store")
			if origin := r.Header.Get("Origin"); !isOwnHost(r, host) || origin != "" && origin != "http://"+r.Host {
				http.Error(w, "foreign Host or Origin", http.StatusForbidden)
				return
			}
			mux.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 20 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: time.Minute,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       log.New(io.Discard, "", 0),
	}
}

func answer(w http.ResponseWriter, r *http.Request) {
	question, err := io.ReadAll(io.LimitReader(r.Body, page.MaxQuestion+1))
	if err != nil {
		http.Error(w, "the question was cut short", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if len(question) > page.MaxQuestion {
		io.Copy(io.Discard, r.Body) // a browser that is still sending would see a broken connection
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	}
	ctx, cancel := context.WithTimeout(r.Context(), page.TimeLimit)
	defer cancel()
	w.Write(page.Answer(ctx, question))
}

// isOwnHost reports whether r names this server. A site that points its own name
// at this address does not, and so cannot use the server from a visitor's browser.
func isOwnHost(r *http.Request, host string) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	addr, err := netip.ParseAddr(name)
	if err != nil {
		return name == "localhost" || name != "" && strings.EqualFold(name, host)
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return addr.IsLoopback() || addr.IsUnspecified() || ok && local.AddrPort().Addr().Unmap() == addr
}
