package crawl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/robotsvm/robotsvm/internal/outcome"
)

// readBody returns at most limit bytes of resp's body, with its codings undone. A
// body that stays packed is an error, since as text it would allow everything.
func readBody(resp *http.Response, limit int) ([]byte, error) {
	r, unknown, layers := io.Reader(resp.Body), "", 0
	for _, label := range outcome.Codings(resp.Header.Values("Content-Encoding")...) {
		decode, known := outcome.Decoders[label]
		if !known {
			unknown = label // most likely no coding at all, such as utf-8
			continue
		}
		packed := bufio.NewReader(&boundedReader{r, outcome.MaxPacked(limit)})
		_, err := packed.Peek(1)
		switch layers++; {
		case err == io.EOF:
			return nil, nil
		case decode == nil || layers > outcome.MaxCodings:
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
	case bytes.HasPrefix(body, []byte(outcome.GzipMagic)):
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
