// Package corpus reads folders of real robots.txt files for tests and
// benchmarks. A corpus folder holds robots/HOST.txt, urls.txt with one URL a
// line, and perhaps expected.tsv.
package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Env names the variable that points to the reference data, a folder with
// corpus/crawl, corpus/wide, corpus/warc and cases.
const Env = "ROBOTSVM_DATA"

// Path returns the path of name within the reference data, and skips the test
// if there is none.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv(Env)
	if dir == "" {
		tb.Skipf("%s is not set, so there is no %s", Env, name)
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// A Host is a robots.txt file with the URLs to try on it.
type Host struct {
	Name   string
	Robots []byte
	URLs   []string
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Load returns the hosts of a corpus folder that have URLs, in the order of urls.txt.
func Load(dir string) ([]Host, error) {
	list, err := os.ReadFile(filepath.Join(dir, "urls.txt"))
	if err != nil {
		return nil, err
	}
	var hosts []Host
	index := make(map[string]int)
	number := 0
	for line := range strings.Lines(lineEnds.Replace(strings.TrimPrefix(string(list), "\uFEFF"))) {
		number++
		url := strings.TrimSpace(line)
		if url == "" {
			continue
		}
		name, _ := Split(url)
		if name == "" {
			return nil, fmt.Errorf("%s:%d: %q is not an absolute URL", filepath.Join(dir, "urls.txt"), number, url)
		}
		if _, ok := index[name]; !ok {
			robots, err := os.ReadFile(filepath.Join(dir, "robots", name+".txt"))
			if err != nil {
				return nil, err
			}
			index[name] = len(hosts)
			hosts = append(hosts, Host{Name: name, Robots: robots})
		}
		h := &hosts[index[name]]
		h.URLs = append(h.URLs, url)
	}
	return hosts, nil
}

// Split returns the name under which the robots.txt for url is stored, or "" if
// url is not absolute, and its path and query.
func Split(url string) (host, path string) {
	url, _, _ = strings.Cut(url, "#")
	_, rest, _ := strings.Cut(url, "://")
	end := strings.IndexAny(rest+"/", "/?")
	return strings.ToLower(rest[:end]), "/" + strings.TrimPrefix(rest[end:], "/")
}

// Real returns the hosts of both corpora of the reference data, or a tenth of them in
// a short test, and skips the test if there is none.
func Real(tb testing.TB) (all []Host) {
	tb.Helper()
	for _, name := range []string{"corpus/crawl", "corpus/wide"} {
		dir := Path(tb, name)
		hosts, err := Load(dir)
		if err != nil {
			tb.Fatal(err)
		}
		urls := map[string][]string{}
		for _, h := range hosts {
			urls[h.Name] = h.URLs
		}
		files, _ := filepath.Glob(filepath.Join(dir, "robots", "*.txt")) // some have no URLs
		for i, file := range files {
			if testing.Short() && i%10 != 0 {
				continue
			}
			h := Host{Name: strings.TrimSuffix(filepath.Base(file), ".txt")}
			if h.Robots, err = os.ReadFile(file); err != nil {
				tb.Fatal(err)
			}
			h.URLs = urls[h.Name]
			all = append(all, h)
		}
	}
	return all
}
