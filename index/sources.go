package index

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/packed"
	"github.com/robotsvm/robotsvm/internal/walk"
	"github.com/robotsvm/robotsvm/internal/warc"
	"github.com/robotsvm/robotsvm/internal/whole"
)

// A source is a file to read.
type source struct {
	path string
	host string // of a HOST.txt; otherwise it is an archive or an index
}

// A finder turns the names that a caller gives into sources.
type finder struct {
	output  os.FileInfo // which in a folder is no source; or nil
	sources []source
	skipped int
}

func (f *finder) add(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		// Named by itself, robots.txt would pass for the file of a host called robots.
		if host := hostOf(name); strings.Contains(host, ".") {
			f.sources = append(f.sources, source{name, host})
		} else {
			f.sources = append(f.sources, source{path: name})
		}
		return nil
	}
	before := len(f.sources)
	if err := walk.Files(name, f.addFound); err != nil {
		return err
	}
	if len(f.sources) == before {
		return fmt.Errorf("%s holds no HOST.txt, no WARC file and no index", name)
	}
	return nil
}

var archiveName = regexp.MustCompile(`(?i)\.warc(\.(gz|zstd?|bz2|xz|lz4))?(\.open)?$`)

// addFound adds a file that was found in a folder.
func (f *finder) addFound(path string, info os.FileInfo) {
	name := filepath.Base(path)
	_, isDraft := whole.DraftOf(name)
	switch host := hostOf(name); {
	case isDraft, f.output != nil && os.SameFile(info, f.output):
	case strings.HasPrefix(name, "._"), !info.Mode().IsRegular(): // "._" is macOS's data about another file
		f.skipped++
	case host != "":
		f.sources = append(f.sources, source{path, host})
	case archiveName.MatchString(name), isIndex(path), mayBeArchive(path):
		f.sources = append(f.sources, source{path: path})
	default:
		f.skipped++
	}
}

// hostOf returns the host in the name of a HOST.txt, or "".
func hostOf(path string) string {
	host, isText := strings.CutSuffix(strings.ToLower(filepath.Base(path)), ".txt")
	if _, ok := origin.Key("http://" + host); !ok || !isText || strings.ContainsAny(host, "@?#") {
		return ""
	}
	return host
}

// mayBeArchive reports whether a file starts as an archive does, or cannot be opened to see.
func mayBeArchive(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	plain, err := packed.Open(f)
	if err != nil {
		return false
	}
	defer plain.Close()
	start := make([]byte, len(warc.Magic))
	io.ReadFull(plain, start)
	return string(start) == warc.Magic
}
