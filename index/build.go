package index

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/robotsvm/robotsvm/internal/whole"
)

// sortMemory is shared among the runs of up to 16 workers. It is a variable for tests.
var sortMemory = 64 << 20

// Stats say what Build read and wrote.
type Stats struct {
	Sources  int   // files that were read
	Skipped  int   // files in folders that were no source
	Captures int64 // distinct ones; a HOST.txt counts as one for each scheme
	Bodies   int64 // distinct ones
	Size     int64 // of the index, in bytes
}

// Build writes the index of sources to path, on all cores and in memory that
// hardly grows with them. A source is a WARC file, which may be packed with gzip or zstd,
// a HOST.txt, an index, or a folder that has those at any depth.
//
// The index appears whole or not at all, and replaces nothing but another index.
// Until then, as much room again is needed beside it.
func (c Config) Build(path string, sources ...string) (stats Stats, err error) {
	if err := c.check(); err != nil {
		return Stats{}, err
	}
	old, _ := os.Stat(path)
	if old != nil && old.Size() > 0 && !isIndex(path) {
		return Stats{}, fmt.Errorf("%s is no index, and would be lost: name another output", path)
	}
	whole.RemoveDrafts(filepath.Dir(path), func(other string) bool { return other == filepath.Clean(path) })
	err = whole.Write(path, func(draft *os.File) error {
		out, err := newOutput(draft)
		if err != nil {
			return err
		}
		defer out.forBolt.Close()
		stats, err = c.build(out, &finder{output: old}, sources)
		return err
	})
	return stats, err
}

func (c Config) buildTemporary(sources []string) (*table, error) {
	f, err := os.CreateTemp("", whole.TempPattern)
	if err != nil {
		return nil, err
	}
	out, err := newOutput(f)
	os.Remove(f.Name()) // where an open file can be removed, nothing is left even after a kill
	if err == nil {
		_, err = c.build(out, new(finder), sources)
		out.forBolt.Close()
	}
	if err != nil {
		whole.Scratch{File: f}.Close()
		return nil, err
	}
	t, err := newTable(f, 0)
	if err == nil {
		t.temporary = true
	}
	return t, err
}

func (c Config) build(out output, found *finder, sources []string) (stats Stats, err error) {
	for _, name := range sources {
		if err := found.add(name); err != nil {
			return Stats{}, err
		}
	}
	s := &sorter{dir: filepath.Dir(out.Name())}
	defer s.close()
	if err := c.readAll(found.sources, s); err != nil {
		return Stats{}, err
	}
	stats.Sources, stats.Skipped = len(found.sources), found.skipped
	err = writeTable(out, func(put func(key, value []byte) error) error {
		var lastURL, lastSource []byte // of the last HOST.txt
		return s.merge(func(key, value []byte) error {
			if url, ok := hostFileURL(key); ok {
				if bytes.Equal(url, lastURL) {
					return errDiffer(string(lastSource), string(value), string(url))
				}
				lastURL, lastSource, value = append(lastURL[:0], url...), append(lastSource[:0], value...), nil
			}
			switch key[0] {
			case bodyPrefix:
				stats.Bodies++
			case capturePrefix:
				stats.Captures++
			}
			return put(key, value)
		})
	})
	if info, statErr := out.Stat(); statErr == nil {
		stats.Size = info.Size()
	}
	return stats, err
}

func errDiffer(a, b, origin string) error {
	_, host, _ := strings.Cut(origin, "://")
	return fmt.Errorf("%s and %s have different files for the same host, %s", min(a, b), max(a, b), host)
}

// readAll reads the sources on all cores. Its error is that of the first bad one.
func (c Config) readAll(sources []source, s *sorter) error {
	var (
		wg      sync.WaitGroup
		next    atomic.Int64
		workers = min(runtime.GOMAXPROCS(0), len(sources))
		errs    = make([]error, len(sources)+workers)
	)
	for w := range workers {
		wg.Go(func() {
			r := newReader(c, s, workers)
			for i := next.Add(1) - 1; i < int64(len(sources)); i = next.Add(1) - 1 {
				if errs[i] = r.read(sources[i]); errs[i] != nil {
					next.Store(int64(len(sources)))
					return
				}
			}
			errs[len(sources)+w] = s.spill(&r.run)
		})
	}
	wg.Wait()
	return cmp.Or(errs...)
}
