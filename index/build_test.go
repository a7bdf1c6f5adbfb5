package index

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm/bench/workload"
)

func TestFolder(t *testing.T) {
	dir := folder(t,
		"Upper.TXT", shut, "a/b/deep.txt", shut, "a/twice.txt", shut, "b/twice.txt", shut, "packed.txt", gzipped(shut), "[::1].txt", shut,
		"both.txt", shut, "long.txt", shut+"Allow: /a"+strings.Repeat("*", 99), "me@at.txt", shut,
		"a/a.WARC.gz", gzipped(response("both", 1, ok)+response("named", 1, ok+shut)+response("moved", 1, moved(robots("deep")))),
		".hidden/part-1", codings["zstd"](response("sniffed", 1, ok+shut)),
		"c/inner", string(read(t, mustBuild(t, folder(t, "merged.txt", shut)))),
		"._a.warc.gz", "\x00\x05", "_SUCCESS", "", ".index.ABCDEFGHIJ.tmp", "WARC/", ".other.ABCDEFGHIJ.tmp", "WARC/",
	)
	if os.Symlink(folder(t, "linked.txt", shut), filepath.Join(dir, "link")) != nil || os.Symlink(dir, filepath.Join(dir, "a", "loop")) != nil {
		t.Skip("no links here")
	}
	output := filepath.Join(dir, "index")
	for range 2 { // the second run finds the first one's output
		stats, err := Config{MaxSize: 99}.Build(output, dir)
		if _, gone := os.Stat(filepath.Join(dir, ".index.ABCDEFGHIJ.tmp")); gone == nil {
			t.Error("a killed run's draft is still there")
		}
		if stats.Size = 0; err != nil || stats != (Stats{Sources: 12, Skipped: 3, Captures: 22, Bodies: 3}) {
			t.Fatalf("%+v, %v", stats, err)
		}
	}
	x := Config{}.mustOpen(t, output)
	for host := range strings.FieldsSeq("upper deep twice packed [::1] both long named moved sniffed merged linked") {
		if got := verdict(x, "http://"+host+"/a"); got != byRule {
			t.Errorf("%s: %s", host, got)
		}
	}
	site, _ := x.Lookup("https://long")
	if text, cut, _ := site.Text(); string(text) != shut || !cut || !site.Date.IsZero() || verdict(x, "https://at/") != unknown {
		t.Errorf("%+v: %q", site, text)
	}
}

func TestBuildRefuses(t *testing.T) {
	a, b := folder(t, "h.example.txt", shut), folder(t, "H.example..txt", "")
	for want, sources := range map[string][]string{
		"different files for the same host, h.example": {mustBuild(t, a), filepath.Join(b, "H.example..txt")},
		"holds no HOST.txt":                            {a, folder(t, "README", "")},
		"robots.txt: damaged or no WARC":               {filepath.Join(folder(t, "robots.txt", shut), "robots.txt")},
		"b.warc.xz: damaged or no WARC":                {folder(t, "a.warc", response("h", 1, ok), "b.warc.xz", "\xfd7zXZ", "c.warc", "")},
		"h.txt: it is packed, and damaged":             {folder(t, "h.txt", gzipped(shut)[:20])},
		"the index is damaged":                         {folder(t, "cut", string(read(t, mustBuild(t, a))[:999]))},
	} {
		output := mustBuild(t, folder(t, "old.txt", shut))
		_, err := Config{}.Build(output, sources...)
		if left, _ := os.ReadDir(filepath.Dir(output)); !strings.Contains(fmt.Sprint(err), want) || len(left) != 1 || verdict(Config{}.mustOpen(t, output), "http://old/") != byRule {
			t.Errorf("got %v and %v, want %q and the old index", err, left, want)
		}
	}
	if got := verdict(Config{}.mustOpen(t, mustBuild(t, a), b), "https://h.example/"); !strings.Contains(got, "different files") {
		t.Errorf("two sources that differ: %s", got)
	}
	archive := filepath.Join(folder(t, "a.warc", response("h", 1, ok)), "a.warc")
	if _, err := (Config{}).Build(archive, a); err == nil || !strings.HasPrefix(string(read(t, archive)), "WARC/") {
		t.Errorf("an archive was replaced: %v", err)
	}
	if _, err := (Config{MaxSize: -1}).Open(a); err == nil {
		t.Error("a negative limit was accepted")
	}
}

// manySites returns an index of n hosts, each with a file of its own of about size bytes.
func manySites(t *testing.T, n, size int) string {
	var warc strings.Builder
	noise := make([]byte, size/2)
	for i, random := 0, rand.NewChaCha8([32]byte{}); i < n; i++ {
		random.Read(noise)
		warc.WriteString(response(fmt.Sprint("h", i), 1, fmt.Sprintf("%s%s#%x", ok, modelFile(i%7), noise)))
	}
	return mustBuild(t, folder(t, "a.warc", warc.String()))
}

// TestDamagedIndex changes bytes all over an index. A small one is then refused. A large
// one is not read whole, and each look-up in it must fail or be right.
func TestDamagedIndex(t *testing.T) {
	const sites = 300
	path := manySites(t, sites, 200)
	whole, random := read(t, path), rand.New(rand.NewPCG(1, 2))
	failed := 0
	for round := range 600 {
		data := slices.Clone(whole)
		switch at := random.IntN(len(data)); round % 4 {
		case 0:
			data[at] ^= 1 << random.IntN(8)
		case 1: // in the header of a page, or among its pointers
			data[min(at/pageSize*pageSize+random.IntN(200), at)] += byte(1 + random.IntN(255))
		case 2:
			copy(data[at/pageSize*pageSize:], whole[random.IntN(len(data))/pageSize*pageSize:][:trailerSize])
			data[at]++
		case 3:
			data = data[:at]
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := (Config{}).Open(path); err == nil {
			t.Fatalf("round %d: it was opened", round)
		}
		if _, err := (Config{}).Build(path+".merged", path); err == nil {
			t.Fatalf("round %d: it was merged", round)
		}
		large, err := openTable(path, 0)
		if err != nil {
			continue
		}
		x := &Index{tables: []*table{large}}
		for i := range sites {
			if got := verdict(x, fmt.Sprintf("https://h%d/a", i)); strings.Contains(got, ErrDamaged.Error()) {
				failed++
			} else if got != fmt.Sprint("disallowed rule ", i%7+2) {
				t.Fatalf("round %d: host %d is %s", round, i, got)
			}
		}
		x.Close()
	}
	if failed == 0 {
		t.Error("no look-up met the damage")
	}
}

// TestLargeIndex has many transactions, and is mapped more than once when it is merged.
func TestLargeIndex(t *testing.T) {
	path := manySites(t, 2000, 20_000)
	if !bytes.Equal(read(t, path), read(t, mustBuild(t, path))) {
		t.Error("merging changed it")
	}
	os.Chmod(path, 0o444)
	var wg sync.WaitGroup
	for _, x := range []*Index{Config{}.mustOpen(t, path), Config{}.mustOpen(t, path)} {
		for first := range 2 {
			wg.Go(func() {
				for i := first; i < 2000; i += 7 {
					if got := verdict(x, fmt.Sprintf("https://h%d/a", i)); got != fmt.Sprint("disallowed rule ", i%7+2) {
						t.Errorf("host %d: %s", i, got)
					}
				}
			})
		}
	}
	wg.Wait()
}

// TestVersion1 opens a stored sample, which has every kind of entry. It must never be made anew.
func TestVersion1(t *testing.T) {
	sample, _ := gzip.NewReader(bytes.NewReader(read(t, "testdata/version-1.index.gz")))
	data, _ := io.ReadAll(sample)
	path := filepath.Join(folder(t, "index", string(data)), "index")
	for _, x := range []*Index{Config{}.mustOpen(t, path), Config{}.mustOpen(t, mustBuild(t, path))} {
		for host, want := range map[string]string{
			"text": byRule, "file": byRule, "cut": byRule, "moved": byRule, "far": byRule, "dated": byRule, "digest": byRule, "shut-out": byRule,
			"page": noRule, "gone": unavailable, "failed": unreachable, "lost": unknown,
		} {
			if got := verdict(x, "https://"+host+"/a"); got != want {
				t.Errorf("%s: got %s, want %s", host, got, want)
			}
		}
		if site, _ := x.Lookup("https://file"); site.Date.Format(time.RFC3339) != day(1) {
			t.Error(site.Date)
		}
	}
	data[len(data)-len(magic)-1]++
	if _, err := (Config{}).Open(filepath.Join(folder(t, "index", string(data)), "index")); errors.Is(err, ErrDamaged) || !strings.Contains(fmt.Sprint(err), "format version 2") {
		t.Errorf("a newer version: %v", err)
	}
}

func BenchmarkIndex(b *testing.B) {
	const files, captures = 4, 1100
	hosts, dir := workload.Hosts(b), b.TempDir()
	for i := range files {
		var archive bytes.Buffer
		if err := cmp.Or(workload.WriteArchive(&archive, hosts, i*captures, captures), os.WriteFile(fmt.Sprintf("%s/%d.warc.gz", dir, i), archive.Bytes(), 0o666)); err != nil {
			b.Fatal(err)
		}
	}
	b.Run("Build", func(b *testing.B) {
		for b.Loop() {
			mustBuild(b, dir)
		}
		b.ReportMetric(float64(b.N*files*captures)/b.Elapsed().Seconds(), "captures/s")
	})
	b.Run("Lookup", func(b *testing.B) {
		x, url := Config{}.mustOpen(b, dir), "https://"+workload.Site(hosts, 9).Name
		for b.Loop() {
			if site, _ := x.Lookup(url); site.Status != Served {
				b.Fatal(site)
			}
		}
	})
}
