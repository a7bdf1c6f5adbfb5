// Package packed reads streams that may be packed with gzip or zstd.
package packed

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/robotsvm/robotsvm/internal/outcome"
)

// Coding returns "gzip" or "zstd" for data that starts as they do, and otherwise "".
func Coding(start []byte) string {
	switch {
	case bytes.HasPrefix(start, []byte(outcome.GzipMagic)):
		return "gzip"
	case bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")),
		len(start) >= 4 && start[0]&0xf0 == 0x50 && string(start[1:4]) == "\x2a\x4d\x18": // a skippable frame
		return "zstd"
	}
	return ""
}

// Open returns r, unpacked if it is packed. Closing that does not close r.
func Open(r io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	start, err := buffered.Peek(4)
	if err != nil && err != io.EOF {
		return nil, err
	}
	switch Coding(start) {
	case "gzip":
		return gzip.NewReader(buffered)
	case "zstd":
		decoder, err := zstd.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(buffered), nil
}
