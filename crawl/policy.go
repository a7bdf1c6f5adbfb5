package crawl

import (
	"cmp"
	"net/http"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/outcome"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A Policy says for whom and how robots.txt files are read.
type Policy struct {
	Token     string   // the crawler's product token, such as "ExampleBot"
	Fallbacks []string // see robotsvm.WithFallback
	Dialect   robotsvm.Dialect
	MaxSize   int // bytes of a file that are read; 0 means robotsvm.DefaultMaxSize
}

// Check returns the error, if any, that p's fields would cause.
func (p Policy) Check() error {
	if err := outcome.CheckMaxSize(p.MaxSize); err != nil {
		return err
	}
	_, err := p.compile(nil)
	return err
}

func (p Policy) maxSize() int { return cmp.Or(p.MaxSize, robotsvm.DefaultMaxSize) }

// Read returns the Outcome of a live or an archived response. It reads the body
// only of a 2xx response, to at most the size limit after decompression, and
// leaves closing it to the caller. After an error, Body holds what came before.
func (p Policy) Read(resp *http.Response) Outcome {
	o := Outcome{Status: resp.StatusCode, Header: resp.Header, Err: outcome.CheckMaxSize(p.MaxSize)}
	if resp.Request != nil && resp.Request.URL != nil {
		u := *resp.Request.URL
		u.User = nil
		o.URL = u.String()
	}
	switch {
	case o.hasFile():
		o.Body, o.Err = readBody(resp, p.maxSize()+1)
		if len(o.Body) > p.maxSize() {
			o.Body, o.Truncated = o.Body[:p.maxSize()], true
		}
	case o.class() == outcome.Redirect:
		_, o.Err = o.location()
	}
	return o
}

// Interpret returns the rules that follow from an outcome. last is the origin's
// previous Result, or zero. It is a pure function, and fails only if Check does.
//
//	2xx but 206           the file; past the size limit, its whole lines within it
//	304                   last, fresh again, if that is FromFile; otherwise as Failed
//	redirect, 4xx but 429 allow all
//	Failed                last, if that is FromFile; otherwise disallow all
func (p Policy) Interpret(o Outcome, last Result) (Result, error) {
	if err := p.Check(); err != nil {
		return Result{}, err
	}
	last.Expires = time.Time{}
	switch {
	case o.notModified() && last.FromFile:
		last.Stale, last.Fetched = false, o.Time
		return last, nil
	case o.notModified() || o.Failed():
		return last.afterFailure(o.Time), nil
	case !o.hasFile():
		return Result{Rules: allowAll, Fetched: o.Time}, nil
	}
	body, truncated := outcome.Within(o.Body, o.Truncated, p.maxSize(), p.Dialect)
	rules, err := p.compile(body)
	return Result{
		Rules: rules, FromFile: true, Truncated: truncated, Fetched: o.Time,
		source: sourceOf(o), sitemaps: sitemapLines(syntax.Decode(body, p.Dialect), p.Dialect),
	}, err
}

func (p Policy) compile(body []byte) (*robotsvm.Rules, error) {
	return robotsvm.Compile(body, p.Token, robotsvm.WithDialect(p.Dialect),
		robotsvm.WithFallback(p.Fallbacks...), robotsvm.WithMaxSize(robotsvm.MaxSize))
}
