package crawl

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	maxCodings    = 4
	maxZstdWindow = 8 << 20 // RFC 9659
	gzipMagic     = "\x1f\x8b"
)

// decoders has each known content coding, with nil for one that cannot be undone.
var decoders = map[string]func(*bufio.Reader) (io.Reader, error){
	"gzip": gunzip, "x-gzip": gunzip,
	"deflate": func(r *bufio.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	"br":      func(r *bufio.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	"zstd": func(r *bufio.Reader) (io.Reader, error) { // without concurrency, it need not be closed
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	},
	"compress": nil, "x-compress": nil, "aes128gcm": nil, "dcb": nil, "dcz": nil, "exi": nil, "pack200-gzip": nil, "base64": nil,
}

// readBody returns at most limit bytes of resp's body, with its codings undone. A
// body that stays packed is an error, since as text it would allow everything.
func readBody(resp *http.Response, limit int) ([]byte, error) {
	r, unknown, layers := io.Reader(resp.Body), "", 0
	labels := strings.FieldsFunc(strings.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ",")), func(c rune) bool {
		return strings.ContainsRune(",; \t\"", c)
	})
	for _, label := range slices.Backward(labels) {
		decode, known := decoders[label]
		if label == "identity" {
			continue
		} else if !known {
			unknown = label // most likely no coding at all, such as utf-8
			continue
		}
		packed := bufio.NewReader(&boundedReader{r, 2*limit + 1<<20})
		_, err := packed.Peek(1)
		switch layers++; {
		case err == io.EOF:
			return nil, nil
		case decode == nil || layers > maxCodings:
			err = errors.ErrUnsupported
		case err == nil:
			r, err = decode(packed)
		}
		if err != nil {
			return nil, fmt.Errorf("Content-Encoding %s: %w", label, err)
		}
	}
	body, err := io.ReadAll(io.LimitReader(r, int64(limit)))
	switch {
	case bytes.HasPrefix(body, []byte(gzipMagic)):
		return nil, errors.New("the body is packed with gzip, and not labelled so")
	case unknown != "" && !strings.HasPrefix(http.DetectContentType(body), "text/"):
		return nil, fmt.Errorf("Content-Encoding %.40q: %w", unknown, errors.ErrUnsupported)
	case len(body) == limit:
		return body, nil // what follows does not matter
	}
	return body, err
}

// A boundedReader stops a decoder that reads on and on without giving anything.
type boundedReader struct {
	io.Reader
	left int
}

func (b *boundedReader) Read(p []byte) (int, error) {
	if b.left <= 0 {
		return 0, errors.New("the packed body is far larger than the size limit")
	}
	n, err := b.Reader.Read(p)
	b.left -= n
	return n, err
}

func gunzip(r *bufio.Reader) (io.Reader, error) {
	z, err := gzip.NewReader(r)
	return members{z, r}, err
}

// members reads gzip members in turn. Like the gzip command, and unlike
// gzip.Reader, it ignores whatever else follows them, such as a script's newline.
type members struct {
	z   *gzip.Reader
	src *bufio.Reader
}

func (m members) Read(p []byte) (int, error) {
	m.z.Multistream(false)
	n, err := m.z.Read(p)
	for err == io.EOF {
		var next []byte
		if next, err = m.src.Peek(1); err != nil {
			break
		} else if next[0] != gzipMagic[0] {
			return n, io.EOF
		}
		if err = m.z.Reset(m.src); err == nil && n == 0 { // an empty member
			m.z.Multistream(false)
			n, err = m.z.Read(p)
		}
	}
	return n, err
}
