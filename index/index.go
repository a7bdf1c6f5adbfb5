// Package index turns web archives and folders of robots.txt files into one file,
// in which the robots.txt that is in force for any origin is found at once.
//
// An index holds facts and no conclusions: each capture of each URL, and each distinct
// body once. Merging indexes is therefore a union of sets, in which order and grouping
// cannot matter. Dates, redirects and revisits are weighed when an origin is looked
// up. docs/archives.md has the rules and the format.
package index

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/outcome"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// ErrDamaged is wrapped by the error for an index that was cut or changed.
var ErrDamaged = errors.New("the index is damaged")

// ErrInvalidURL is the error for a URL that has no origin.
var ErrInvalidURL = origin.ErrInvalidURL

// A Config says how files are read. The zero Config has the defaults.
type Config struct {
	Dialect robotsvm.Dialect // for look-ups; an index serves every dialect
	MaxSize int              // bytes of a file that are kept or read; 0 means robotsvm.DefaultMaxSize
}

func (c Config) maxSize() int { return cmp.Or(c.MaxSize, robotsvm.DefaultMaxSize) }

func (c Config) check() error {
	return cmp.Or(outcome.CheckMaxSize(c.MaxSize), syntax.CheckFile(nil, c.Dialect, 0))
}

// An Index is open for look-ups, by any number of goroutines.
type Index struct {
	config Config
	tables []*table
}

// Open opens sources of the kinds that Build takes. An index is read where it lies, at
// a cost that does not grow with its size, and needs no right to write. All other
// sources are first built into a temporary one, in os.TempDir.
func (c Config) Open(sources ...string) (_ *Index, err error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	x := &Index{config: c}
	defer func() {
		if err != nil {
			x.Close()
		}
	}()
	var others []string
	for _, name := range sources {
		if !isIndex(name) {
			others = append(others, name)
		} else if t, err := openTable(name, maxCheckedOnOpen); err != nil {
			return nil, err
		} else {
			x.tables = append(x.tables, t)
		}
	}
	if others != nil {
		t, err := c.buildTemporary(others)
		if err != nil {
			return nil, err
		}
		x.tables = append(x.tables, t)
	}
	return x, nil
}

// Close closes x. Its Sites can then no longer be read.
func (x *Index) Close() (err error) {
	for _, t := range x.tables {
		err = cmp.Or(err, t.close())
	}
	return err
}

// Checksum returns text that changes when what x holds does.
func (x *Index) Checksum() string {
	var sums []string
	for _, t := range x.tables {
		sums = append(sums, fmt.Sprintf("%x-%08x", t.size, t.checksum))
	}
	slices.Sort(sums)
	return strings.Join(sums, ",")
}

// A Status says what the captures of an origin come to.
type Status uint8

const (
	Unknown     Status = iota // there are none, or they lead to one that is missing
	Served                    // a file is in force
	Unavailable               // the site has no file, so all is allowed
	Unreachable               // the site failed, so nothing is allowed
)

// A Site is what is in force for an origin. The zero Site is Unknown.
type Site struct {
	Status Status
	Date   time.Time // of the capture that decides; zero for a HOST.txt
	File   FileID    // zero unless Served

	table  *table // that has the file
	config Config
}

// A FileID is equal for Sites that have the same text.
type FileID struct {
	sum [sha256.Size]byte
	cut bool // the site sent more than was kept
}

// Lookup returns what is in force for the origin of url.
func (x *Index) Lookup(url string) (Site, error) {
	key, ok := origin.Key(url)
	if !ok {
		return Site{}, ErrInvalidURL
	}
	h := history{Index: x}
	c, err := h.inForce(key, 0)
	if other, ok := otherScheme(key); ok && err == nil && c.kind == none {
		c, err = h.inForce(other, 0)
	}
	if err != nil || statuses[c.kind] == Unknown {
		return Site{}, err
	}
	site := Site{Status: statuses[c.kind], File: c.file, table: c.table, config: x.config}
	if !c.isHostFile() {
		site.Date = c.date
	}
	return site, nil
}

var statuses = map[kind]Status{gone: Unavailable, refused: Unavailable, page: Served, failed: Unreachable, served: Served}

// otherScheme returns the origin with the same host under the other scheme, if the port is the default.
func otherScheme(key string) (other string, ok bool) {
	scheme, host, _ := strings.Cut(key, "://")
	if strings.LastIndexByte(host, ':') > strings.LastIndexByte(host, ']') {
		return "", false
	}
	if scheme == "http" {
		return "https://" + host, true
	}
	return "http://" + host, true
}

// Text returns the file of a Site that is Served, and otherwise nothing. If that was
// cut, by the archiver or at the size limit, it has only its whole lines.
func (s Site) Text() (body []byte, cut bool, err error) {
	if s.table == nil {
		return nil, false, nil
	}
	if body, err = s.table.body(s.File); err != nil {
		return nil, false, err
	}
	body, cut = outcome.Within(body, s.File.cut, s.config.maxSize(), s.config.Dialect)
	return body, cut, nil
}

// Rules returns what s tells a crawler, as robotsvm.File.Rules does. Those of an
// Unknown site allow nothing.
func (s Site) Rules(token string, fallbacks ...string) (*robotsvm.Rules, error) {
	body, _, err := s.Text()
	switch err = cmp.Or(err, syntax.CheckTokens(token, fallbacks)); {
	case err != nil:
		return nil, err
	case s.Status == Unavailable:
		return robotsvm.AllowAll(), nil
	case s.table == nil:
		return robotsvm.DisallowAll(), nil
	}
	return robotsvm.Compile(body, token, robotsvm.WithDialect(s.config.Dialect), robotsvm.WithFallback(fallbacks...), robotsvm.WithMaxSize(robotsvm.MaxSize))
}
