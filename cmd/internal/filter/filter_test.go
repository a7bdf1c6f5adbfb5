package filter

import (
	"bytes"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/crawl"
)

var policies = []crawl.Policy{{Token: "ExampleBot"}}

// record returns a WARC record for a day in January.
func record(kind, url string, day int, content string, fields ...string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: %s\r\nWARC-Date: 2020-01-%02dT00:00:00Z\r\nWARC-Block-Digest: sha1:%x\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, url, day, sha1.Sum([]byte(content)), strings.Join(append(fields, ""), "\r\n"), len(content), content)
}

func response(host string, day int, content string, fields ...string) string {
	return record("response", "https://"+host+"/robots.txt", day, content, fields...)
}

const (
	shut   = "User-agent: *\nDisallow: /\n"
	ok     = "HTTP/1.1 200 OK\r\n\r\n"
	digest = "WARC-Payload-Digest: sha1:CIBK2YFSVPNDFLXUHSKZG2SPN7UNN65W"
)

func moved(to string) string { return "HTTP/1.1 301 Moved\r\nLocation: " + to + "\r\n\r\n" }

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func openWARC(t *testing.T, warc string) (*Store, error) {
	name := filepath.Join(t.TempDir(), "a.warc")
	if err := os.WriteFile(name, []byte(warc), 0o666); err != nil {
		t.Fatal(err)
	}
	return Open([]string{filepath.Dir(name)}, policies)
}

// annotate returns the verdict, reason and line for url.
func annotate(t *testing.T, s *Store, url string) string {
	var out strings.Builder
	if err := (&Filter{Store: s, Annotate: true}).Apply(strings.NewReader(url), &out); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(out.String())[:3], " ")
}

func TestArchive(t *testing.T) {
	const byRule, unknown, unreachable, unavailable = "disallowed rule 2", "unknown no-file 0", "disallowed unreachable 0", "allowed unavailable 0"
	chain := func(n int) (warc string) {
		for i := range n {
			warc += record("response", "https://h/robots.txt"+strings.Repeat("x", i), 1, moved("robots.txt"+strings.Repeat("x", i+1)))
		}
		return warc + record("response", "https://h/robots.txt"+strings.Repeat("x", n), 1, ok+shut)
	}
	for name, c := range map[string]struct{ warc, want string }{
		"file":                  {response("H:443", 1, ok+shut), byRule},
		"other scheme":          {record("response", "<http://h/robots.txt>", 1, ok+shut), unknown},
		"request":               {record("request", "https://h/robots.txt", 1, "GET /robots.txt HTTP/1.1\r\n\r\n"), unknown},
		"404":                   {response("h", 1, "HTTP/1.1 404 No\r\n\r\n"+shut), unavailable},
		"429":                   {response("h", 1, "HTTP/1.1 429 No\r\n\r\n"), unreachable},
		"HTTP/2":                {response("h", 1, "HTTP/2 200\r\n\r\n"+shut), byRule},
		"no HTTP":               {response("h", 1, shut), unreachable},
		"newest first":          {response("h", 2, ok+shut) + response("h", 1, ok), byRule},
		"newest fails":          {response("h", 1, ok) + response("h", 2, "HTTP/1.1 503 No\r\n\r\n"), unreachable},
		"not modified":          {response("h", 1, ok+shut) + response("h", 2, "HTTP/1.1 304 Same\r\n\r\n"), byRule},
		"revisit":               {record("revisit", "https://h/robots.txt", 3, ok, digest) + response("h", 2, ok) + response("h", 1, ok+shut, digest), byRule},
		"revisit without HTTP":  {record("revisit", "https://h/robots.txt", 2, "", digest) + response("g", 1, ok+shut, digest), byRule},
		"revisit of a 404":      {record("revisit", "https://h/robots.txt", 2, "HTTP/1.1 404 No\r\n\r\n", digest) + response("g", 1, ok+shut, digest), unavailable},
		"file's body in a 404":  {record("revisit", "https://h/robots.txt", 2, ok, digest) + response("g", 1, ok+shut, digest) + response("f", 1, "HTTP/1.1 404 No\r\n\r\n"+shut, digest), byRule},
		"blank lines between":   {response("g", 1, ok) + "\r\n\n" + response("h", 1, ok+shut) + "\n\r\n", byRule},
		"lost revisit":          {record("revisit", "https://h/robots.txt", 3, ok, digest) + response("h", 2, ok), unknown},
		"chunked gzip":          {response("h", 1, fmt.Sprintf("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", len(gzipped(shut)), gzipped(shut))), byRule},
		"body cut short":        {response("h", 1, "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *\n"), unreachable},
		"cut by time":           {response("h", 1, ok, "WARC-Truncated: time"), unreachable},
		"cut by length":         {response("h", 1, ok+shut+"Allow: /", "WARC-Truncated: length"), byRule},
		"cut to nothing":        {response("h", 1, ok, "WARC-Truncated: length"), unreachable},
		"cut in a file by time": {response("h", 1, ok+shut, "WARC-Truncated: time"), unreachable},
		"cut 404":               {response("h", 1, "HTTP/1.1 404 No\r\n\r\n", "WARC-Truncated: time"), unavailable},
		"only with a query":     {record("response", "https://h/robots.txt?a", 1, ok), unknown},
		"newer with a query":    {response("h", 1, ok+shut) + record("response", "https://h/robots.txt?a", 2, ok), byRule},
		"moved to a query":      {response("h", 1, moved("/r?a")) + record("response", "https://h/r?a", 1, ok+shut) + record("response", "https://h/r?b", 2, ok), byRule},
		"other port":            {response("h:8443", 1, ok), unknown},
		"other path":            {record("response", "https://h/a/robots.txt", 1, ok), unknown},
		"across hosts":          {response("h", 1, moved("//g/robots.txt#f")) + response("g", 1, ok+shut), byRule},
		"target not stored":     {response("h", 1, moved("https://g/robots.txt")), unknown},
		"five redirects":        {chain(5), byRule},
		"six redirects":         {chain(6), unavailable},
		"loop":                  {response("h", 1, moved("/robots.txt")), unavailable},
	} {
		for _, warc := range []string{c.warc, gzipped(c.warc)} {
			if s, err := openWARC(t, warc); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if got := annotate(t, s, "https://h/a"); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestDamagedArchive(t *testing.T) {
	first, second := response("g", 1, ok), response("h", 1, ok+shut)
	damaged := []string{"", first + "junk" + second, first + strings.Replace(second, "Disallow", "Xisallow", 1)}
	undigested := strings.Replace(second, "WARC-Block-Digest", "X", 1)
	damaged = append(damaged, undigested[:len(undigested)-len(": /\n\r\n\r\n")])
	for n := 1; n < len(second)-len("\r\n\r\n"); n++ {
		damaged = append(damaged, first+second[:n])
	}
	for n := 1; n < len(gzipped(second)); n++ {
		damaged = append(damaged, gzipped(first)+gzipped(second)[:n])
	}
	for _, warc := range damaged {
		if _, err := openWARC(t, warc); err == nil {
			t.Errorf("%q was accepted", warc)
		}
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"Upper.TXT": {Data: []byte(shut)},
		"both.txt":  {Data: []byte(shut)},
		"me@at.txt": {Data: []byte(shut)},
		"long.txt":  {Data: []byte(shut + "Allow: /a" + strings.Repeat("*", 99))},
		"a.WARC.gz": {Data: []byte(gzipped(response("both", 1, ok) + response("packed", 1, ok+shut)))},
	}); err != nil {
		t.Fatal(err)
	}
	s, err := Open([]string{dir}, []crawl.Policy{{Token: "a", MaxSize: 99}})
	if err != nil {
		t.Fatal(err)
	}
	for host, want := range map[string]string{"upper": "disallowed", "both": "disallowed", "long": "disallowed", "packed": "disallowed", "at": "unknown"} {
		if got := annotate(t, s, "https://"+host+"/a"); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", host, got, want)
		}
	}
	if n := s.truncated.Load(); n != 1 {
		t.Errorf("%d files were cut", n)
	}
}

func TestRealArchives(t *testing.T) {
	s, err := Open([]string{corpus.Path(t, "corpus/warc")}, policies)
	if err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]string{
		"http://www.archive.org/control/a": "disallowed rule",
		"http://www.archive.org/details":   "allowed no-rule",
		"http://archive.org/report/":       "disallowed rule",
		"http://commoncrawl.org/":          "unknown no-file",
	} {
		if got := annotate(t, s, url); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
}

// TestLongList checks order, counts and line numbers over many batches.
func TestLongList(t *testing.T) {
	s, err := openWARC(t, response("h", 1, ok+"User-agent: *\nDisallow: /*0$"))
	if err != nil {
		t.Fatal(err)
	}
	var list, want strings.Builder
	for line := 1; line <= 200_000; line++ {
		switch {
		case line == 1001:
			list.WriteString("https://h/" + strings.Repeat("a", maxRow))
		case line == 150_001:
			list.WriteString("https://h/0\tscore")
		default:
			fmt.Fprint(&list, "https://h/", line)
			if line%10 != 0 {
				fmt.Fprint(&want, "https://h/", line, "\n")
			}
		}
		list.WriteString("\r\n")
	}
	encoder, _ := zstd.NewWriter(nil)
	for _, input := range []string{list.String(), gzipped(list.String()), string(encoder.EncodeAll([]byte(list.String()), nil))} {
		var out strings.Builder
		var bad []int64
		f := Filter{Store: s, BadRow: func(line int64, _ error) { bad = append(bad, line) }}
		err := f.Apply(strings.NewReader(input), &out)
		if err != nil || out.String() != want.String() || !cmp.Equal(bad, []int64{1001, 150_001}) || f.Counts != (Counts{179_998, 20_000, 0, 2}) {
			t.Errorf("%.4q: got %d bytes, bad rows %v, %+v, %v", input, out.Len(), bad, f.Counts, err)
		}
		if input[0] != 'h' && f.Apply(strings.NewReader(input[:len(input)-5]), io.Discard) == nil {
			t.Errorf("%.4q: a cut list was accepted", input)
		}
	}
}

// FuzzArchive checks that no bytes make reading panic, or store a site under no origin.
func FuzzArchive(f *testing.F) {
	undigested := strings.NewReplacer("WARC-Block-Digest", "X") // or no mutation gets past the check
	f.Add([]byte(undigested.Replace(response("h", 1, moved("//g/robots.txt")) + response("g", 2, ok+shut, digest) + record("revisit", "http://h/robots.txt", 3, ok, digest))))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _ := Open(nil, policies)
		a := newArchive(s)
		if a.read(bytes.NewReader(data)) != nil {
			return
		}
		a.addSites()
		for key := range s.sites {
			if got := annotate(t, s, key+"/robots.txt"); !strings.HasPrefix(got, "allowed") {
				t.Fatalf("%q: %s/robots.txt is %s", data, key, got)
			}
		}
	})
}

// FuzzField holds the reading of JSON rows to encoding/json.
func FuzzField(f *testing.F) {
	f.Add([]byte(`{"a": [{"url": 1}], "\u0075rl": "https:\/\/h/\u00e9"}`))
	f.Fuzz(func(t *testing.T, row []byte) {
		got, err := (&worker{Filter: &Filter{Field: "url"}}).field(string(row))
		if err != nil {
			return
		}
		var members map[string]json.RawMessage
		var want string
		if json.Unmarshal(row, &members) != nil || json.Unmarshal(members["url"], &want) != nil || got != strings.TrimSpace(want) {
			t.Fatalf("%q: got %q, want %q", row, got, want)
		}
	})
}
