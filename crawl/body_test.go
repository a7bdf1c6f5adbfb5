package crawl

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/robotsvm/robotsvm/bench/workload"
)

var codings = []string{"gzip", "deflate", "br", "zstd"}

// pack applies codings to text, in order.
func pack(text string, codings ...string) string {
	for _, coding := range codings {
		var packed bytes.Buffer
		var w io.WriteCloser
		switch coding {
		case "gzip":
			w = gzip.NewWriter(&packed)
		case "deflate":
			w = zlib.NewWriter(&packed)
		case "bare deflate":
			w, _ = flate.NewWriter(&packed, flate.DefaultCompression)
		case "br":
			w = brotli.NewWriter(&packed)
		case "zstd":
			w, _ = zstd.NewWriter(&packed)
		}
		io.WriteString(w, text)
		w.Close()
		text = packed.String()
	}
	return text
}

// read returns the outcome of a 200 with body. A "|" in label starts another header line.
func read(body io.Reader, label string) Outcome {
	return Policy{MaxSize: 1 << 16}.Read(&http.Response{StatusCode: 200, Header: http.Header{"Content-Encoding": strings.Split(label, "|")}, Body: io.NopCloser(body)})
}

func TestContentEncodings(t *testing.T) {
	const fails = "a failure"
	gz := pack(robots, "gzip")
	for _, c := range []struct {
		body   string
		labels []string
		want   string
	}{
		{gz, []string{"gzip", "x-gzip", "GZIP", "gzip,aws-chunked", "identity, gzip", "UTF-8|gzip", ",gzip ,", `"gzip"`, "gzip;q=1.0"}, robots},
		{gz + "\n", []string{"gzip"}, robots},
		{gz + "\x00\x00<!-- served in 3 ms -->", []string{"gzip"}, robots},
		{pack(robots[:9], "gzip") + pack("", "gzip") + pack("", "gzip") + pack(robots[9:], "gzip") + "\r\n", []string{"gzip"}, robots},
		{pack(gz, "gzip"), []string{"gzip, gzip", "gzip|gzip", "gzip gzip"}, robots},
		{pack(gz, "br"), []string{"gzip, br"}, robots},
		{pack(robots, "zstd", "deflate"), []string{"zstd,deflate"}, robots},
		{robots, []string{"", "identity", "UTF-8", "none", "aws-chunked", "text/plain; charset=utf-8"}, robots},
		{"", []string{"", "gzip", "br", "zstd", "deflate", "compress", "gzip, br", "UTF-8"}, ""},

		{robots, []string{"gzip", "br", "zstd", "deflate", "compress", "BR", "aes128gcm", "none, gzip"}, fails},
		{gz, []string{"", "none", "br", "gzip, br", "gzip, gzip", "compress, gzip"}, fails},
		{pack(gz, "gzip"), []string{"gzip"}, fails},
		{pack(robots, "zstd"), []string{"x-future", "identity, x-future", "x-future, identity"}, fails},
		{pack(robots, "bare deflate"), []string{"deflate"}, fails}, // it has no check, and plain text can pass for it
		{gz + gz[:1], []string{"gzip"}, fails},
		{gz + gz[:len(gz)-1], []string{"gzip"}, fails},
		{pack(gz, "gzip", "gzip", "gzip", "gzip"), []string{"gzip,gzip,gzip,gzip,gzip"}, fails},
		{pack(strings.Repeat(pack("", "gzip"), 100_000)+gz, "gzip"), []string{"gzip, gzip"}, fails}, // much work for no text
	} {
		for _, label := range c.labels {
			for _, body := range []io.Reader{strings.NewReader(c.body), iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(c.body)))} {
				if o := read(body, label); o.Failed() != (c.want == fails) || !o.Failed() && string(o.Body) != c.want {
					t.Errorf("%.20q as %q: got %.40q, %v; want %q", c.body, label, o.Body, o.Err, c.want)
				}
			}
		}
	}
}

func TestPackedBodyCutShort(t *testing.T) {
	for _, coding := range codings {
		packed := pack(robots, coding)
		for n := range len(packed) {
			if o := read(strings.NewReader(packed[:n]), coding); n > 0 && !o.Failed() {
				t.Errorf("%s: %d of %d bytes read as %q", coding, n, len(packed), o.Body)
			}
			if o := read(io.MultiReader(strings.NewReader(packed[:n]), iotest.ErrReader(io.ErrUnexpectedEOF)), coding); !o.Failed() {
				t.Errorf("%s: a connection that ends after %d bytes gives %q", coding, n, o.Body)
			}
		}
		if o := read(strings.NewReader(pack(strings.Repeat(robots, 10_000), coding)), coding); o.Failed() || !o.Truncated || len(o.Body) != 1<<16 {
			t.Errorf("%s: a large file gives %d bytes, %v", coding, len(o.Body), o.Err)
		}
	}
}

func TestPlainFilesDoNotPassForPacked(t *testing.T) {
	for _, h := range workload.Hosts(t) {
		for _, coding := range codings {
			if o := read(bytes.NewReader(h.Robots), coding); len(h.Robots) > 0 && !o.Failed() {
				t.Errorf("%.40q as %s gives %q", h.Robots, coding, o.Body)
			}
		}
	}
}
