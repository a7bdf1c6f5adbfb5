package index

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/robotsvm/robotsvm/bench/corpus"
)

// TestCases runs the model-labelled archives, each of which has a habit of a real archiver.
func TestCases(t *testing.T) {
	table, err := os.ReadFile("testdata/archives/expected.tsv")
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")
	if err != nil || len(rows) < 19 {
		t.Fatal(err, rows)
	}
	urls := strings.Split(rows[0], "\t")[1:]
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		x, err := Config{}.Open("testdata/archives/" + cells[0])
		if (err != nil) != (cells[1] == "error") {
			t.Errorf("%s: %v", cells[0], err)
		}
		if err != nil {
			continue
		}
		for i, url := range urls {
			if got := verdict(x, url); !strings.HasPrefix(got, cells[i+1]) {
				t.Errorf("%s: %s is %s", cells[0], url, got)
			}
		}
		x.Close()
	}
}

func TestRealArchives(t *testing.T) {
	x := Config{}.mustOpen(t, corpus.Path(t, "corpus/warc"))
	for url, want := range map[string]string{
		"http://www.archive.org/control/a": "disallowed rule",
		"https://www.archive.org/details":  noRule,
		"http://archive.org/report/":       "disallowed rule",
		"http://commoncrawl.org/":          unknown,
	} {
		if got := verdict(x, url); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
}

func chunked(text string) string {
	half := len(text) / 2
	return fmt.Sprintf("00%X;a=b\r\n%s\r\n%x \n%s\n0\r\nTrailer: x\r\n\r\n", half, text[:half], len(text)-half, text[half:])
}

var codings = map[string]func(string) string{
	"gzip":    gzipped,
	"X-Gzip":  gzipped,
	"deflate": func(text string) string { return pack(zlib.NewWriter, text) },
	"Deflate": func(text string) string {
		return pack(func(w io.Writer) *flate.Writer { z, _ := flate.NewWriter(w, 6); return z }, text)
	},
	"br": func(text string) string { return pack(brotli.NewWriter, text) },
	"zstd": func(text string) string {
		return pack(func(w io.Writer) *zstd.Encoder { z, _ := zstd.NewWriter(w); return z }, text)
	},
	"br, gzip": func(text string) string { return gzipped(pack(brotli.NewWriter, text)) },
}

// TestCodings stores each coding as it came and with each layer undone, under the same headers.
func TestCodings(t *testing.T) {
	for _, file := range []string{shut, "# caf\xe9\nUser-agent: *\nDisallow: /", "#\n " + shut + strings.Repeat("#", 999), "\uFEFF" + shut, shut + "\x00"} {
		want := verdictOf(t, response("h", 1, ok+file))
		if !strings.HasPrefix(want, "disallowed rule") {
			t.Fatalf("%q: %s", file, want)
		}
		for label, encode := range codings {
			header := status(200, "content-encoding: "+label, "Transfer-Encoding: Chunked", "Content-Length: 9")
			body := encode(file)
			for name, stored := range map[string]string{"as it came": chunked(body), "unchunked": body, "unpacked": file, "unpacked in chunks": chunked(file)} {
				if got := verdictOf(t, response("h", 1, header+stored)); got != want {
					t.Errorf("%.20q in %s, %s: %s", file, label, name, got)
				}
			}
			for _, stored := range []string{body[:len(body)-2], body[:len(body)/2], chunked(body)[:len(body)]} {
				if got := verdictOf(t, response("h", 1, header+stored)); got != unreachable {
					t.Errorf("%.20q in %s, cut to %q: %s", file, label, stored, got)
				}
			}
		}
	}
}

func TestResponses(t *testing.T) {
	var noise strings.Builder // which stays long when it is packed
	for i := range 3000 {
		fmt.Fprintf(&noise, "#%x\n", sha1.Sum([]byte{byte(i), byte(i >> 8)}))
	}
	long, byLength := shut+noise.String()+"Allow: /", "WARC-Truncated: Length"
	cutShort := func(s string) string { return s[:len(s)-2000] }
	for name, c := range map[string]struct{ warc, want string }{
		"other spelling of the URL": {record("response", "< HTTPS://u@H.:443/robots%2Etxt#f >", 1, ok+shut), byRule},
		"request":                   {record("request", robots("h"), 1, "GET /robots.txt HTTP/1.1\r\n\r\n"), unknown},
		"resource":                  {record("resource", robots("h"), 1, shut, digest(shut)), byRule},
		"only with a query":         {record("response", robots("h")+"?a", 1, ok), unknown},
		"other port":                {response("h:8443", 1, ok), unknown},
		"dns":                       {record("response", "dns:h", 1, "h. 60 IN A 192.0.2.1", digest("h. 60 IN A 192.0.2.1")), unknown},
		"blank lines between":       {response("g", 1, ok) + "\r\n\n" + response("h", 1, ok+shut) + "\n\r\n", byRule},
		"odd record":                {"WARC/0.18\nwarc-type: Response\nWARC-TARGET-URI:\n https://h/robots.txt\nno field\nwarc-date:2020\ncontent-length: 45\n\n" + ok + shut, byRule},

		"404":                 {response("h", 1, status(404)+shut), unavailable},
		"403":                 {response("h", 1, status(403)), unavailable},
		"429":                 {response("h", 1, status(429)), unreachable},
		"206":                 {response("h", 1, status(206)), unreachable},
		"304":                 {response("h", 1, status(304)), unreachable},
		"no Location":         {response("h", 1, status(302)), unreachable},
		"no HTTP":             {response("h", 1, shut), unreachable},
		"empty block":         {response("h", 1, ""), unreachable},
		"half a header":       {response("h", 1, "HTTP/1.1 200 OK\r\nServer: a\r\n"), unreachable},
		"only 1xx":            {response("h", 1, status(100)), unreachable},
		"two 1xx":             {response("h", 1, status(100)+status(103, "Content-Encoding: br")+ok+shut, digest(shut)), byRule},
		"digest after 1xx":    {response("h", 1, status(100)+ok+shut, digest(ok+shut)), byRule},
		"odd header":          {response("h", 1, "\r\nhttp/2  200\nX Y: z\n:status: 200\n\x00\nA: b\n\tc\n\n"+shut), byRule},
		"wrong length":        {response("h", 1, status(200, "Content-Length: 14")+shut), byRule},
		"too great a length":  {response("h", 1, status(200, "Content-Length: 99", "Content-Length: x")+shut), byRule},
		"extra line":          {response("h", 1, status(200, "Content-Length: 26")+"\r\n"+shut, digest(shut)), byRule},
		"extra line and gzip": {response("h", 1, ok+"\r\n"+gzipped(shut)), byRule},
		"own empty line":      {response("h", 1, ok+"\r\n"+shut), "disallowed rule 3"},
		"labels renamed":      {response("h", 1, ok+chunked(gzipped(gzipped(shut)))), byRule},
		"starts with a size":  {response("h", 1, ok+"404\n"+shut), "disallowed rule 3"},
		"no last chunk":       {response("h", 1, ok+"e\r\nUser-agent: *\n\r\n"), unreachable},
		"only the last chunk": {response("h", 1, status(200, "Transfer-Encoding: chunked")+"0\r\n\r\n"), noRule},
		"label is no coding":  {response("h", 1, status(200, "Content-Encoding: UTF-8")+shut), byRule},
		"unknown coding":      {response("h", 1, status(200, "Content-Encoding: compress")+"\x1f\x9d\x90\x00"), unreachable},
		"mangled gzip":        {response("h", 1, status(200, "Content-Encoding: gzip")+strings.ToValidUTF8(gzipped(shut), "?")), unreachable},
		"more after deflate":  {response("h", 1, status(200, "Content-Encoding: deflate")+"\x03\x00"+shut), unreachable},
		"gzip without end":    {response("h", 1, ok+gzipped(gzipped(gzipped(gzipped(gzipped(shut)))))), unreachable},

		"whole but marked":   {response("h", 1, ok+shut+"Allow: /", byLength), "allowed rule 3"},
		"cut by length":      {response("h", 1, ok+long, byLength), byRule},
		"cut in a chunk":     {response("h", 1, status(200, "Transfer-Encoding: chunked")+"fffff\r\n"+long, byLength), byRule},
		"cut in gzip":        {response("h", 1, ok+cutShort(gzipped(long)), byLength), byRule},
		"cut in br":          {response("h", 1, status(200, "Content-Encoding: br")+cutShort(codings["br"](long)), byLength), byRule},
		"cut by time":        {response("h", 1, ok+long, "WARC-Truncated: time"), unreachable},
		"cut 404":            {response("h", 1, status(404), "WARC-Truncated: time"), unavailable},
		"segment":            {response("h", 1, ok+"User-agent: *\n", "WARC-Segment-Number: 1", digest(shut)), unreachable},
		"past the limit":     {response("h", 1, ok+shut+strings.Repeat("\n", 11<<20)+"Allow: /", digest(shut+strings.Repeat("\n", 11<<20)+"Allow: /")), byRule},
		"long and altered":   {response("h", 1, ok+shut+strings.Repeat("\n", 11<<20), digest(shut)), "error"},
		"bomb":               {response("h", 1, ok+gzipped(shut+strings.Repeat("\n", 30<<20)+"Allow: /")), byRule},
		"digest with chunks": {response("h", 1, ok+chunked(shut), digest(chunked(shut))), byRule},
		"digest without":     {response("h", 1, ok+chunked(shut), digest(shut)), byRule},
		"digest of neither":  {response("h", 1, ok+chunked(shut), digest("")), "error"},
		"unknown digest":     {response("h", 1, ok+shut, "WARC-Payload-Digest: blake3:00"), byRule},
		"mangled digest":     {response("h", 1, ok+shut, "WARC-Payload-Digest: sha1:00"), "error"},
		"altered request":    {response("h", 1, ok) + record("request", robots("h"), 1, "GET / HTTP/1.1\r\n\r\n", digest("a")), "error"},
		"no date":            {strings.Replace(response("h", 1, ok), day(1), "today", 1), "error"},
		"no target":          {record("response", "", 1, ok), "error"},
		"no type":            {record("", robots("h"), 1, ok), "error"},
	} {
		if got := verdictOf(t, c.warc); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestDigestSpellings(t *testing.T) {
	s1, s256, s512, m := sha1.Sum([]byte(shut)), sha256.Sum256([]byte(shut)), sha512.Sum512([]byte(shut)), md5.Sum([]byte(shut))
	for name, sum := range map[string][]byte{"SHA-1": s1[:], "sha256": s256[:], "sha-512": s512[:], "md5": m[:]} {
		b32 := base32.StdEncoding.EncodeToString(sum)
		for _, text := range []string{fmt.Sprintf("%X", sum), b32, strings.ToLower(strings.TrimRight(b32, "=")), base64.StdEncoding.EncodeToString(sum), base64.RawURLEncoding.EncodeToString(sum)} {
			field := "WARC-Payload-Digest: " + name + ":" + text
			revisit := record("revisit", robots("h"), 2, ok, fmt.Sprintf("WARC-Payload-Digest: %s:%x", name, sum))
			if got := verdictOf(t, response("g", 1, ok+shut, field)+revisit); got != byRule {
				t.Errorf("%s: %s", field, got)
			}
			if got := verdictOf(t, response("h", 1, ok+shut+" ", field)); !strings.Contains(got, "record 1: for https://h/robots.txt: its payload") {
				t.Errorf("%s, altered: %s", field, got)
			}
		}
	}
}

func TestDates(t *testing.T) {
	for date, want := range map[string]string{
		"2020": "2020-01-01 00:00:00", "2020-03": "2020-03-01 00:00:00", "2020-03-04": "2020-03-04 00:00:00", "2020-03-04T05Z": "2020-03-04 05:00:00",
		"2020-03-04T05:06+01:00": "2020-03-04 04:06:00", "2020-03-04t05:06:07.123456789123z": "2020-03-04 05:06:07.123456789",
		"20200304050607": "2020-03-04 05:06:07", "2020-03-04 05:06:07-0130": "2020-03-04 06:36:07", "1969-12-31T23:59:59Z": "1969-12-31 23:59:59",
	} {
		x := Config{}.mustOpen(t, folder(t, "a.warc", strings.Replace(response("h", 1, ok), day(1), date, 1)))
		if site, _ := x.Lookup("https://h"); site.Date.String() != want+" +0000 UTC" {
			t.Errorf("%s: got %v", date, site.Date)
		}
	}
}

func TestDamagedArchive(t *testing.T) {
	first, second := response("g", 1, ok), response("h", 1, ok+shut)
	undigested := strings.Replace(second, "WARC-Block-Digest", "X", 1)
	damaged := []string{
		first + "junk" + second, first + strings.Replace(second, "Disallow", "Xisallow", 1), first + undigested[:len(undigested)-len(": /\n\r\n\r\n")],
		first + strings.Replace(second, "Length: ", "Length: -", 1), first + "WARC/1.0\r\n" + strings.Repeat("a", 2<<20),
	}
	for n := 1; n < len(second)-len("\r\n\r\n"); n += 3 {
		damaged = append(damaged, first+second[:n])
	}
	for n := 1; n < len(gzipped(second)); n += 3 {
		damaged = append(damaged, gzipped(first)+gzipped(second)[:n])
	}
	for _, warc := range damaged {
		if got := verdictOf(t, warc); !strings.Contains(got, "a.warc: damaged or no WARC file: record ") || strings.Contains(got, "record 1") {
			t.Errorf("%.999q: %s", warc, got)
		}
	}
	wrongSum := []byte(gzipped(second))
	wrongSum[len(wrongSum)-5]++
	if got := verdictOf(t, gzipped(first)+string(wrongSum)+gzipped(first)); !strings.Contains(got, "record 2: for https://h/robots.txt: gzip") {
		t.Errorf("a wrong checksum: %s", got)
	}
	if got := verdictOf(t, ""); !strings.Contains(got, "record 1") {
		t.Errorf("an empty file: %s", got)
	}
}

// FuzzArchive checks that no bytes, as an archive or as a response in one, make indexing
// or a look-up panic, or seem to damage the index.
func FuzzArchive(f *testing.F) {
	undigested := strings.NewReplacer("WARC-Block-Digest", "X") // or no mutation gets past the check
	f.Add([]byte(undigested.Replace(response("h", 1, moved("//g/robots.txt")) + response("g", 2, status(200, "Content-Encoding: deflate")+chunked(shut)) +
		record("revisit", robots("h"), 3, ok, append(refersTo("g", 2), digest(shut))...))))
	for label, encode := range codings {
		f.Add([]byte(status(100) + status(200, "Content-Encoding: "+label, "Content-Type: html") + chunked(encode(shut))))
	}
	f.Add([]byte(moved("//g/a?b")))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := newReader(Config{MaxSize: 999}, new(sorter), 1)
		r.spareCores = false
		if err := r.readArchive(strings.NewReader(response("h", 1, string(data)))); err != nil {
			t.Fatalf("%q, as a response: %v", data, err)
		}
		if r.readArchive(bytes.NewReader(data)) != nil || crc32.ChecksumIEEE(data)%32 != 0 { // the rest takes milliseconds
			return
		}
		if got := verdictOf(t, string(data)); strings.HasPrefix(got, "error") {
			t.Fatalf("%q: %s", data, got)
		}
	})
}
