// Package robotsvm tells a crawler which URLs a robots.txt file (RFC 9309)
// allows it to fetch.
//
// [Compile] reads a file for one crawler and returns its [Rules], a compiled
// program that gives a verdict in one pass over a URL, without allocating and
// without trying rule after rule. [Parse] reads a file once
// for many crawlers, and also gives its sitemaps and other records.
//
// This package never uses the network; package crawl fetches and caches files.
// Robots rules are not access control, and a robots.txt publishes the paths it lists.
package robotsvm

import (
	"sync"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// Compile returns the rules that the robots.txt file in body gives the crawler
// with the given product token, such as "ExampleBot". It does not retain body.
//
// No content is an error: a file without groups allows everything. The errors
// are [ErrToken], [ErrTooLarge] and an unknown dialect.
func Compile(body []byte, token string, opts ...Option) (*Rules, error) {
	c := newConfig(opts)
	if err := c.checkFile(body); err != nil {
		return nil, err
	}
	if err := checkTokens(token, c.fallbacks); err != nil {
		return nil, err
	}
	r := readers.Get().(*reader)
	r.selection.Reset(c.dialect, token, c.fallbacks)
	text := r.decoder.Decode(body, c.dialect)
	r.selection.Read(text)
	rules := newRules(text, &r.selection, c.dialect)
	if len(body) <= DefaultMaxSize {
		readers.Put(r)
	}
	return rules, nil
}

// A reader is the scratch memory of Compile.
type reader struct {
	decoder   syntax.Decoder
	selection syntax.Selection
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func newRules(text string, s *syntax.Selection, d Dialect) *Rules {
	return &Rules{
		program:  compile.Compile(text, s.Rules, d),
		dialect:  d,
		agent:    s.Agent,
		delay:    s.Delay,
		hasDelay: s.HasDelay,
	}
}
