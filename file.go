package robotsvm

import (
	"slices"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A File is a parsed robots.txt file. It is immutable and safe for any number of
// goroutines.
type File struct {
	file      compile.File
	fallbacks []string
}

// Parse reads the robots.txt file in body, which it does not retain. The errors
// are [ErrTooLarge] and an unknown dialect.
func Parse(body []byte, opts ...Option) (*File, error) {
	c := newConfig(opts)
	if err := syntax.CheckFile(body, c.dialect, c.maxSize); err != nil {
		return nil, err
	}
	return &File{syntax.Parse(body, c.dialect), slices.Clone(c.fallbacks)}, nil
}

// Rules compiles the rules for the crawler with the given product token. If no
// group names it, fallbacks are tried in order, and then any that Parse was given
// by [WithFallback]. The Rules do not keep f alive. The error is [ErrToken].
func (f *File) Rules(token string, fallbacks ...string) (*Rules, error) {
	return newRules(compile.For(f.file, token, slices.Concat(fallbacks, f.fallbacks)...))
}

// Sitemaps returns the values of the Sitemap records as written, in order,
// without repeats or empty ones.
func (f *File) Sitemaps() []string {
	var sitemaps []string
	seen := map[string]bool{"": true}
	_, _, all := syntax.Open(f.file)
	for i := range all {
		if r := &all[i]; r.Kind == syntax.Sitemap && !seen[r.Value()] {
			seen[r.Value()] = true
			sitemaps = append(sitemaps, r.Value())
		}
	}
	return sitemaps
}

// A Record is a line such as Crawl-delay, Content-Signal or Host, which never
// changes a verdict.
type Record struct {
	Key, Value string // as written
	Line       int    // from 1
	// Agents are the names, or "*", in the nearest block of User-agent lines
	// above. Records of one block share the slice.
	Agents []string
}

// Records returns all records but User-agent, Allow, Disallow and Sitemap, in order.
func (f *File) Records() []Record {
	var (
		records []Record
		at      syntax.Position
		agents  []string
	)
	d, _, all := syntax.Open(f.file)
	for i := range all {
		r, block := &all[i], at.Block
		if at.Advance(r.Kind); at.Block != block {
			agents = nil
		}
		switch r.Kind {
		case syntax.UserAgent:
			if name := syntax.Agent(d, r.Value()); name != "" {
				agents = append(agents, name)
			}
		case syntax.CrawlDelay, syntax.Other:
			records = append(records, Record{r.Key(), r.Value(), r.Line, slices.Clip(agents)})
		}
	}
	return records
}
