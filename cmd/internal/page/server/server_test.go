package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/cmd/internal/page"
)

func TestServer(t *testing.T) {
	server := httptest.NewServer(New("my.name").Handler)
	defer server.Close()
	const question = `{"op":"test","mode":"standard","crawlers":"a","robots":"User-agent: *\nDisallow: /","urls":"/<b>"}`
	for _, c := range []struct {
		method, path, host, origin, body string
		status                           int
		want                             string
	}{
		{"GET", "/", "", "", "", 200, "<title>"},
		{"GET", "/engine.js", "localhost:1", "", "", 200, "fetch("},
		{"GET", "/", "my.name", "", "", 200, "<title>"},
		{"GET", "/worker.js", "", "", "", 404, ""},
		{"GET", "/answer", "", "", "", 405, ""},
		{"GET", "/", "rebound.example", "", "", 403, "foreign"},
		{"GET", "/", "203.0.113.1", "", "", 403, "foreign"},
		{"POST", "/answer", "", server.URL, question, 200, `"url":"/\u003cb\u003e","verdict":"disallowed"`},
		{"POST", "/answer", "", "http://other.example", question, 403, "foreign"},
		{"POST", "/answer", "", "http://127.0.0.1:1", question, 403, "foreign"},
		{"POST", "/answer", "", "null", question, 403, "foreign"},
		{"POST", "/answer", "", "", "{", 200, "refused"},
		{"POST", "/answer", "", "", strings.Repeat(" ", page.MaxQuestion+1), 413, "too large"},
	} {
		req, _ := http.NewRequest(c.method, server.URL+c.path, strings.NewReader(c.body))
		req.Host = c.host // only the header: the request goes to the test server
		if c.origin != "" {
			req.Header.Set("Origin", c.origin)
		}
		resp, err := server.Client().Do(req)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if resp.StatusCode != c.status || !strings.Contains(string(body), c.want) || resp.Header.Get("Content-Security-Policy") != policy {
			t.Errorf("%.60v: got %d %.200s", c, resp.StatusCode, body)
		}
	}
}
