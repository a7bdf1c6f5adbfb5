package robotsvm

import (
	"slices"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A File is a parsed robots.txt file. It is immutable and safe for any number of
// goroutines.
type File struct {
	config  config
	text    string
	records []syntax.Record
}

// Parse reads the robots.txt file in body, which it does not retain. The errors
// are [ErrTooLarge] and an unknown dialect.
func Parse(body []byte, opts ...Option) (*File, error) {
	f := &File{config: newConfig(opts)}
	if err := f.config.checkFile(body); err != nil {
		return nil, err
	}
	f.config.fallbacks = slices.Clone(f.config.fallbacks)
	f.text = syntax.Decode(body, f.config.dialect)
	for r := range syntax.Records(f.text, f.config.dialect) {
		if r.Kind != syntax.Malformed {
			f.records = append(f.records, r)
		}
	}
	return f, nil
}

// Rules compiles the rules for the crawler with the given product token. If no
// group names it, fallbacks are tried in order, and then any that Parse was given
// by [WithFallback]. The Rules do not keep f alive. The error is [ErrToken].
func (f *File) Rules(token string, fallbacks ...string) (*Rules, error) {
	fallbacks = slices.Concat(fallbacks, f.config.fallbacks)
	if err := checkTokens(token, fallbacks); err != nil {
		return nil, err
	}
	var s syntax.Selection
	s.Reset(f.config.dialect, token, fallbacks)
	for i := range f.records {
		s.Add(&f.records[i])
	}
	return newRules(f.text, &s, f.config.dialect), nil
}

// Sitemaps returns the values of the Sitemap records as written, in order,
// without repeats or empty ones.
func (f *File) Sitemaps() []string {
	var sitemaps []string
	seen := map[string]bool{"": true}
	for i := range f.records {
		if r := &f.records[i]; r.Kind == syntax.Sitemap && !seen[r.Value()] {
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
	for i := range f.records {
		r, block := &f.records[i], at.Block
		if at.Advance(r.Kind); at.Block != block {
			agents = nil
		}
		switch r.Kind {
		case syntax.UserAgent:
			if name := f.config.dialect.Agent(r.Value()); name != "" {
				agents = append(agents, name)
			}
		case syntax.CrawlDelay, syntax.Other:
			records = append(records, Record{r.Key(), r.Value(), r.Line, slices.Clip(agents)})
		}
	}
	return records
}
