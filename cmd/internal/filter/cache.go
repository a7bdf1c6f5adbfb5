package filter

import (
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/puzpuzpuz/xsync/v4"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/index"
)

// A cache keeps what has been looked up and compiled. When it is full it starts
// afresh: origins share programs, so none could be dropped alone, and a hit then
// needs no bookkeeping.
type cache struct {
	index    *index.Index
	crawlers *crawlers
	limit    int64
	current  atomic.Pointer[generation]
}

type generation struct {
	sites *xsync.Map[string, *site]
	files *xsync.Map[index.FileID, []class]
	size  atomic.Int64
}

// A site is an origin, as URLs spell it.
type site struct {
	prefix  string
	classes []class // none if it is unknown
	date    int64   // seconds since 1970, or noDate
}

// entrySize is about what a map takes for an entry, beside its key and value.
const entrySize = 64

var withoutFile = map[index.Status][]class{
	index.Unavailable: {{rules: robotsvm.AllowAll(), hasLast: true}},
	index.Unreachable: {{rules: robotsvm.DisallowAll(), hasLast: true}},
}

func newCache(x *index.Index, crawlers *crawlers, limit int) *cache {
	c := &cache{index: x, crawlers: crawlers, limit: int64(limit)}
	c.current.Store(newGeneration())
	return c
}

func newGeneration() *generation {
	return &generation{sites: xsync.NewMap[string, *site](), files: xsync.NewMap[index.FileID, []class]()}
}

// site returns that of the URLs that start with prefix, and counts in t any file that it compiles.
func (c *cache) site(prefix string, t *tally) (*site, error) {
	g := c.current.Load()
	if s, ok := g.sites.Load(prefix); ok {
		return s, nil
	}
	found, err := c.index.Lookup(prefix)
	if err != nil {
		return nil, err
	}
	s := &site{prefix: strings.Clone(prefix), classes: withoutFile[found.Status], date: found.Date.Unix()}
	if found.Status == index.Served {
		if s.classes, err = c.file(g, found, t); err != nil {
			return nil, err
		}
	}
	g.sites.Store(s.prefix, s)
	if g.size.Add(int64(entrySize+int(unsafe.Sizeof(*s))+len(prefix))) > c.limit {
		c.current.CompareAndSwap(g, newGeneration())
	}
	return s, nil
}

func (c *cache) file(g *generation, found index.Site, t *tally) ([]class, error) {
	if classes, ok := g.files.Load(found.File); ok {
		return classes, nil
	}
	body, cut, err := found.Text()
	if err != nil {
		return nil, err
	}
	classes, size, err := c.crawlers.compile(body)
	if err != nil {
		return nil, err
	}
	classes, raced := g.files.LoadOrStore(found.File, classes)
	if !raced {
		g.size.Add(int64(entrySize + int(unsafe.Sizeof(found.File)) + size))
		if t.compiled++; cut {
			t.cut++
		}
	}
	return classes, nil
}
