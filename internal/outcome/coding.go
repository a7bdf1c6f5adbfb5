package outcome

import (
	"bufio"
	"compress/gzip"
	"compress/zlib"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	// MaxCodings is the number of codings that are undone in one body.
	MaxCodings = 4
	// GzipMagic starts every gzip stream.
	GzipMagic = "\x1f\x8b"

	maxZstdWindow = 8 << 20 // RFC 9659
)

// A Decoder undoes a content coding.
type Decoder func(*bufio.Reader) (io.Reader, error)

// Decoders has each known content coding, with nil for one that cannot be undone.
var Decoders = map[string]Decoder{
	"gzip": gunzip, "x-gzip": gunzip,
	"deflate": func(r *bufio.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	"br":      func(r *bufio.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	"zstd": func(r *bufio.Reader) (io.Reader, error) { // without concurrency, it need not be closed
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	},
	"compress": nil, "x-compress": nil, "aes128gcm": nil, "dcb": nil, "dcz": nil, "exi": nil, "pack200-gzip": nil, "base64": nil,
}

// Codings returns the labels in the values of a header that lists codings, in lower
// case and in the order of undoing them.
func Codings(values ...string) []string {
	labels := strings.FieldsFunc(strings.ToLower(strings.Join(values, ",")), func(c rune) bool {
		return strings.ContainsRune(",; \t\"", c)
	})
	slices.Reverse(labels)
	return slices.DeleteFunc(labels, func(label string) bool { return label == "identity" })
}

// MaxPacked returns how much of a packed body is read to get limit bytes from it.
func MaxPacked(limit int) int { return 2*limit + 1<<20 }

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
		} else if next[0] != GzipMagic[0] {
			return n, io.EOF
		}
		if err = m.z.Reset(m.src); err == nil && n == 0 { // an empty member
			m.z.Multistream(false)
			n, err = m.z.Read(p)
		}
	}
	return n, err
}
