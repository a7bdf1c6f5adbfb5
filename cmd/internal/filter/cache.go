package filter

import (
	"crypto/sha256"
	"sync"
	"unsafe"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/index"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A cache keeps what has been looked up and compiled, within a limit. The oldest site
// goes first, so that a hit needs no lock and no bookkeeping.
//
// A list that is grouped by host needs next to no cache. So its room starts small, and
// grows towards the limit only when sites that it has dropped come again.
type cache struct {
	index    *index.Index
	crawlers *crawlers
	sites    *siteTable

	mu                sync.Mutex
	size, room, limit int
	dropped           [1 << 18]uint32 // hashes of the latest, each at a place that it has by chance
	queue             []*site         // by age
	files             map[gist]*file
	gists             map[index.FileID]gist // of some files, which saves reading those again
}

// A site is an origin, as URLs spell it.
type site struct {
	hash    uint64
	prefix  string  // in short, if it fits
	classes []class // none if it is unknown
	date    int64   // seconds since 1970, or noDate
	file    *file   // that has the classes, or nil
	short   [64]byte
}

// A file is the programs for all files with one gist. It stays while a site has it.
type file struct {
	gist        gist
	classes     []class
	size, sites int
}

// A gist is a digest of all in a file that a verdict can rest on. Many sites have the same
// rules on the same lines, and differ only in their sitemaps and comments.
type gist = [sha256.Size]byte

const (
	entrySize = 64 // about what a map takes for an entry, beside its key and value
	maxGists  = 1 << 12
	firstRoom = 16 << 20
	growth    = 64 << 10 // for each site that comes again
)

var withoutFile = [...][]class{
	index.Unavailable: {{rules: robotsvm.AllowAll(), hasLast: true}},
	index.Unreachable: {{rules: robotsvm.DisallowAll(), hasLast: true}},
}

func newCache(x *index.Index, crawlers *crawlers, limit int) *cache {
	return &cache{
		index: x, crawlers: crawlers, room: min(firstRoom, limit), limit: limit,
		sites: newSiteTable(), files: map[gist]*file{}, gists: map[index.FileID]gist{},
	}
}

// site returns that of the URLs that start with prefix, and counts in t any file that it compiles.
func (c *cache) site(prefix string, t *tally) (*site, error) {
	hash := c.sites.hash(prefix)
	if s := c.sites.find(prefix, hash); s != nil {
		return s, nil
	}
	found, err := c.index.Lookup(prefix)
	if err != nil {
		return nil, err
	}
	s, cut := &site{hash: hash, classes: withoutFile[found.Status], date: found.Date.Unix()}, false
	s.prefix = word.String(append(s.short[:0], prefix...))
	if found.Status == index.Served {
		if s.file, cut, err = c.file(found); err != nil {
			return nil, err
		}
	}
	if c.add(s, found.File) {
		if t.compiled++; cut {
			t.cut++
		}
	}
	return s, nil
}

// file returns that of a site: one that c has, or else a new one.
func (c *cache) file(found index.Site) (f *file, cut bool, err error) {
	c.mu.Lock()
	f = c.files[c.gists[found.File]]
	c.mu.Unlock()
	if f != nil {
		return f, false, nil
	}
	body, cut, err := found.Text()
	if err != nil {
		return nil, false, err
	}
	g := syntax.Gist(body, c.crawlers.dialect)
	c.mu.Lock()
	f = c.files[g]
	c.mu.Unlock()
	if f == nil {
		f = &file{gist: g}
		f.classes, f.size, err = c.crawlers.compile(body)
	}
	return f, cut, err
}

// add makes room for s and keeps it. It reports whether the file of s is new.
func (c *cache) add(s *site, id index.FileID) (isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := s.file; f != nil {
		if isNew = c.files[f.gist] == nil; isNew {
			c.files[f.gist], c.size = f, c.size+f.cost()
		}
		s.file = c.files[f.gist]
		s.classes = s.file.classes
		if s.file.sites++; len(c.gists) == maxGists {
			clear(c.gists)
		}
		c.gists[id] = f.gist
	}
	c.sites.add(s) // beside its twin, if another worker has just added one
	c.queue, c.size = append(c.queue, s), c.size+s.cost()
	if mark, hash := c.mark(s); *mark == hash {
		c.room += min(growth, c.limit-c.room)
	}
	for c.size > c.room && len(c.queue) > 1 {
		c.drop(c.queue[0])
		c.queue[0], c.queue = nil, c.queue[1:]
	}
	return isNew
}

// mark returns the place of s in c.dropped, and what stands there for it.
func (c *cache) mark(s *site) (*uint32, uint32) {
	return &c.dropped[s.hash%uint64(len(c.dropped))], uint32(s.hash >> 32)
}

func (c *cache) drop(s *site) {
	mark, hash := c.mark(s)
	*mark = hash
	c.sites.remove(s)
	if c.size -= s.cost(); s.file != nil {
		if s.file.sites--; s.file.sites == 0 {
			delete(c.files, s.file.gist)
			c.size -= s.file.cost()
		}
	}
}

func (s *site) cost() int { return entrySize + int(unsafe.Sizeof(*s)) + len(s.prefix) }
func (f *file) cost() int { return entrySize + int(unsafe.Sizeof(*f)) + f.size }
