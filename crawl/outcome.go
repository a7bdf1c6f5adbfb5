// Package crawl puts robotsvm into a crawler: it turns HTTP outcomes into rules
// (RFC 9309 sections 2.3 and 2.4), fetches and caches robots.txt files, and
// guards an http.Client. It is the only part of robotsvm that uses the network.
package crawl

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// MaxRedirects is the number of redirects that are followed. One more counts as status 404.
const MaxRedirects = 5

// An Outcome is how a request for /robots.txt ended, after any redirects.
type Outcome struct {
	Status int
	Header http.Header
	// Body is that of a 2xx response, decompressed. Truncated says that more followed.
	Body      []byte
	Truncated bool
	// Err is a network failure, a time-out, or a body that was cut short.
	Err error
}

// Failed reports whether o says nothing about the site's rules: it is an error,
// status 429 or 5xx, or a status that HTTP does not define as final.
func (o Outcome) Failed() bool {
	return o.Err != nil || o.Status < 200 || o.Status >= 500 || o.Status == http.StatusTooManyRequests
}

// IsRedirect reports whether o is a redirect that should be followed.
func (o Outcome) IsRedirect() bool {
	return o.Err == nil && o.Status/100 == 3 && o.Header.Get("Location") != ""
}

func (o Outcome) hasFile() bool { return o.Err == nil && o.Status/100 == 2 }

// A Policy says for whom and how robots.txt files are read.
type Policy struct {
	Token     string   // the crawler's product token, such as "ExampleBot"
	Fallbacks []string // see robotsvm.WithFallback
	Dialect   robotsvm.Dialect
	MaxSize   int // bytes of a file that are read; 0 means robotsvm.DefaultMaxSize
}

// A Result is the rules that are in force for an origin.
type Result struct {
	Rules     *robotsvm.Rules
	FromFile  bool // they come from a file, and not from a status
	Truncated bool // only the whole lines of its start were read
	Stale     bool // the last fetch failed, and they are the last good copy
}

var allowAll, disallowAll = robotsvm.AllowAll(), robotsvm.DisallowAll()

// Check returns the error, if any, that p's fields would cause.
func (p Policy) Check() error {
	if p.MaxSize < 0 || p.MaxSize > robotsvm.MaxSize {
		return fmt.Errorf("MaxSize is %d, not from 0 to %d", p.MaxSize, robotsvm.MaxSize)
	}
	_, err := p.compile(nil)
	return err
}

// Interpret returns the rules that follow from an outcome. last is the origin's
// previous Result, or zero. It is a pure function, and fails only if Check does.
//
//	2xx                 the file; past the size limit, its whole lines within it
//	3xx, 4xx but 429    allow all
//	Failed              last, if that is FromFile; otherwise disallow all
func (p Policy) Interpret(o Outcome, last Result) (Result, error) {
	if err := p.Check(); err != nil {
		return Result{}, err
	}
	switch {
	case o.Failed() && last.FromFile:
		last.Stale = true
		return last, nil
	case o.Failed():
		return Result{Rules: disallowAll}, nil
	case !o.hasFile():
		return Result{Rules: allowAll}, nil
	}
	body, truncated := o.Body, o.Truncated || len(o.Body) > p.maxSize()
	if truncated {
		// Half a rule would match more than the whole. Lines end in text, not in bytes.
		text := syntax.Decode(body[:min(len(body), p.maxSize())], p.Dialect)
		text = text[:min(len(text), robotsvm.MaxSize)]
		body = []byte(text[:strings.LastIndexAny(text, "\r\n")+1])
	}
	rules, err := p.compile(body)
	return Result{Rules: rules, FromFile: true, Truncated: truncated}, err
}

func (p Policy) compile(body []byte) (*robotsvm.Rules, error) {
	return robotsvm.Compile(body, p.Token, robotsvm.WithDialect(p.Dialect),
		robotsvm.WithFallback(p.Fallbacks...), robotsvm.WithMaxSize(robotsvm.MaxSize))
}

func (p Policy) maxSize() int {
	if p.MaxSize == 0 {
		return robotsvm.DefaultMaxSize
	}
	return p.MaxSize
}

// Read returns the Outcome of a live or an archived response. It reads the body
// only of a 2xx response, to at most the size limit after decompression, and
// leaves closing it to the caller. After an error, Body holds what came before.
func (p Policy) Read(resp *http.Response) Outcome {
	o := Outcome{Status: resp.StatusCode, Header: resp.Header}
	if o.Status/100 == 3 && !o.IsRedirect() {
		o.Err = fmt.Errorf("status %d without a Location", o.Status)
	}
	if !o.hasFile() {
		return o
	}
	body := io.Reader(resp.Body)
	switch encoding := strings.ToLower(resp.Header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip":
		if body, o.Err = gzip.NewReader(body); o.Err != nil {
			return o
		}
	case "br", "zstd", "deflate", "compress": // never asked for; read as text, it would allow everything
		o.Err = fmt.Errorf("unsupported Content-Encoding %q", encoding)
		return o
	}
	o.Body, o.Err = io.ReadAll(io.LimitReader(body, int64(p.maxSize())+1))
	if len(o.Body) > p.maxSize() {
		o.Body, o.Truncated, o.Err = o.Body[:p.maxSize()], true, nil
	}
	return o
}
