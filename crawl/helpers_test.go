package crawl

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const robots = "User-agent: *\nDisallow: /private\n"

func newCache(tb testing.TB, config Config) *Cache {
	tb.Helper()
	config.Token = "ExampleBot"
	if config.OnError == nil {
		config.OnError = func(origin string, err error) { tb.Errorf("OnError: %s: %v", origin, err) }
	}
	c, err := New(config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { c.Close() })
	return c
}

func serve(t *testing.T, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// A fakeSite is a transport that gives every request the same answer, in memory.
type fakeSite struct {
	status     int
	body       string
	retryAfter string
	delay      time.Duration
}

func (s *fakeSite) RoundTrip(*http.Request) (*http.Response, error) {
	time.Sleep(s.delay)
	return &http.Response{StatusCode: s.status, Header: http.Header{"Retry-After": {s.retryAfter}}, Body: io.NopCloser(strings.NewReader(s.body))}, nil
}

// A web is a transport that serves requests with a handler, in memory, and logs them.
type web struct {
	handler http.HandlerFunc

	mu  sync.Mutex
	log map[string][]time.Time // by URL
}

func (w *web) RoundTrip(r *http.Request) (*http.Response, error) {
	w.mu.Lock()
	if w.log == nil {
		w.log = map[string][]time.Time{}
	}
	w.log[r.URL.String()] = append(w.log[r.URL.String()], time.Now())
	w.mu.Unlock()
	return w.serve(r)
}

func (w *web) serve(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	if w.handler(recorder, r); r.Context().Err() != nil {
		return nil, r.Context().Err()
	}
	return recorder.Result(), nil
}

// times returns when url was asked for.
func (w *web) times(url string) []time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.log[url])
}

// gaps returns the times between the requests for url.
func (w *web) gaps(url string) (gaps []time.Duration) {
	times := w.times(url)
	for i := 1; i < len(times); i++ {
		gaps = append(gaps, times[i].Sub(times[i-1]))
	}
	return gaps
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) }
}

func within(tb testing.TB, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(tb.Context(), d)
	tb.Cleanup(cancel)
	return ctx
}

// get sends a request for url through transport.
func get(ctx context.Context, transport http.RoundTripper, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := (&http.Client{Transport: transport}).Do(req)
	if err == nil {
		resp.Body.Close()
	}
	return err
}

// evict makes memory lose all its entries.
func evict(c *Cache) {
	c.memory.mu.Lock()
	defer c.memory.mu.Unlock()
	for key, e := range c.memory.entries.All() {
		c.memory.leave(e)
		c.memory.entries.Delete(key)
	}
}

// A faultLog is an OnError.
type faultLog struct {
	mu     sync.Mutex
	faults []string
}

func (l *faultLog) add(origin string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.faults = append(l.faults, origin+": "+err.Error())
}

// take returns the faults since the last call, a line each.
func (l *faultLog) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer func() { l.faults = nil }()
	return strings.Join(l.faults, "\n")
}

// rerun runs t in a new process, where ROBOTSVM_TEST_CHILD is message.
func rerun(t *testing.T, message string, env ...string) {
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(append(os.Environ(), "ROBOTSVM_TEST_CHILD="+message), env...)
	if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Errorf("%v\n%s", err, out)
	}
}

// A closeCounter is an empty body.
type closeCounter struct{ closed int }

func (*closeCounter) Read([]byte) (int, error) { return 0, io.EOF }
func (c *closeCounter) Close() error           { c.closed++; return nil }
