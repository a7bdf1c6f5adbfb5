// Package robotsvm tells a crawler which URLs a robots.txt file (RFC 9309)
// allows it to fetch.
//
// [Compile] reads a file for one crawler and returns its [Rules], a compiled
// program that gives a verdict in one pass over a URL, without allocating and
// without trying rule after rule. [Parse] reads a file once
// for many crawlers, and also gives its sitemaps and other records. [DecideEach]
// answers for many sites at once.
//
// This package never uses the network; package crawl fetches and caches files.
// Robots rules are not access control, and a robots.txt publishes the paths it lists.
package robotsvm

import (
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// Compile returns the rules that the robots.txt file in body gives the crawler
// with the given product token, such as "ExampleBot". It does not retain body.
//
// Any content can be read: a file without groups allows everything. The errors
// are [ErrToken], [ErrTooLarge] and an unknown dialect.
func Compile(body []byte, token string, opts ...Option) (*Rules, error) {
	c := newConfig(opts)
	if err := syntax.CheckFile(body, c.dialect, c.maxSize); err != nil {
		return nil, err
	}
	return newRules(compile.Compile(body, c.dialect, token, c.fallbacks...))
}

func newRules(p compile.Program, err error) (*Rules, error) {
	if err != nil {
		return nil, err
	}
	return &Rules{program: p}, nil
}
