package index

import (
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	shut = "User-agent: *\nDisallow: /\n"
	ok   = "HTTP/1.1 200 OK\r\n\r\n"

	// What verdict gives.
	byRule, noRule, unknown, unreachable, unavailable = "disallowed rule 2", "allowed no-rule 0", "unknown", "disallowed unreachable 0", "allowed unavailable 0"
)

func day(n int) string { return fmt.Sprintf("2020-01-%02dT00:00:00Z", n) }

// record returns a WARC record for a day in January.
func record(kind, url string, n int, block string, fields ...string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: %s\r\nWARC-Date: %s\r\nWARC-Block-Digest: sha1:%x\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, url, day(n), sha1.Sum([]byte(block)), strings.Join(append(fields, ""), "\r\n"), len(block), block)
}

func robots(host string) string { return "https://" + host + "/robots.txt" }

func response(host string, n int, block string, fields ...string) string {
	return record("response", robots(host), n, block, fields...)
}

func status(code int, headers ...string) string {
	return fmt.Sprintf("HTTP/1.1 %d Text\r\n%s\r\n", code, strings.Join(append(headers, ""), "\r\n"))
}

func moved(to string) string { return status(301, "Location: "+to) }

func digest(payload string) string {
	return fmt.Sprintf("WARC-Payload-Digest: sha1:%x", sha1.Sum([]byte(payload)))
}

func refersTo(host string, n int) []string {
	return []string{"WARC-Refers-To-Target-URI: <" + robots(host) + ">", "WARC-Refers-To-Date: " + day(n)}
}

func pack[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var packed bytes.Buffer
	w := newWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func gzipped(text string) string { return pack(gzip.NewWriter, text) }

// folder returns a new folder with the given names and contents.
func folder(tb testing.TB, namesAndContents ...string) string {
	dir := tb.TempDir()
	for pair := range slices.Chunk(namesAndContents, 2) {
		path := filepath.Join(dir, pair[0])
		os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, []byte(pair[1]), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func (c Config) mustOpen(tb testing.TB, sources ...string) *Index {
	tb.Helper()
	x, err := c.Open(sources...)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { x.Close() })
	return x
}

func mustBuild(tb testing.TB, sources ...string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "index")
	if _, err := (Config{}).Build(path, sources...); err != nil {
		tb.Fatal(err)
	}
	return path
}

// verdict returns that on url with its reason and line, or an error's text.
func verdict(x *Index, url string) string {
	site, err := x.Lookup(url)
	if err != nil {
		return "error: " + err.Error()
	} else if site.Status == Unknown {
		return unknown
	}
	rules, err := site.Rules("ExampleBot")
	if err != nil {
		return "error: " + err.Error()
	}
	d := rules.Decide(url)
	return fmt.Sprintf("%s %v %d", map[bool]string{true: "allowed", false: "disallowed"}[d.Allowed], d.Reason, d.Line)
}

// verdictOf returns the verdict on https://h/a by one archive.
func verdictOf(tb testing.TB, warc string) string {
	x, err := Config{}.Open(folder(tb, "a.warc", warc))
	if err != nil {
		return "error: " + err.Error()
	}
	defer x.Close()
	return verdict(x, "https://h/a")
}
