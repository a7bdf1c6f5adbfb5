package warc

import (
	"bufio"
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/outcome"
	"github.com/robotsvm/robotsvm/internal/packed"
)

// minTruncated is the least payload of which "WARC-Truncated: length" is believed.
// Until 2018 Common Crawl put that on whole ones.
const minTruncated = 32 << 10

// Body returns at most limit bytes of the body of resp, which is r's, with its codings
// undone. cut says that the site sent more. It is not ok if the body broke off for
// another cause than its length, or stays packed: as text that would allow everything.
func (r *Record) Body(resp Response, limit int) (body []byte, cut, ok bool) {
	if resp.headless || r.Segmented || r.Truncated != "" && r.Truncated != "length" {
		return nil, false, false
	}
	body, cut = resp.Payload, r.Long || r.Truncated != "" && len(resp.Payload) >= minTruncated
	labels := outcome.Codings(resp.codings...)
	unchunked, state := unchunk(body)
	// Archivers rename and drop headers too, so whole chunks need no label.
	if state > oneLine || state == oneLine && slices.Contains(labels, "chunked") {
		if body = unchunked; state != allChunks && !cut {
			return nil, false, false
		}
	}
	return Unpack(body, cut, limit, labels...)
}

// Unpack undoes the codings that body is in, and returns as Body does. Labels are
// only hints, since archivers keep them on bodies that they have unpacked.
func Unpack(body []byte, cut bool, limit int, labels ...string) (_ []byte, _, ok bool) {
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == "chunked" })
	for range outcome.MaxCodings + 1 {
		var tries []outcome.Decoder
		if coding := packed.Coding(body); coding != "" {
			tries = append(tries, outcome.Decoders[coding])
			labels = slices.DeleteFunc(labels, func(label string) bool { return strings.HasSuffix(label, coding) })
		} else if len(labels) == 0 || isText(body) && utf8.Valid(body) {
			return body[:min(len(body), limit)], cut || len(body) > limit, true
		} else {
			if tries = append(tries, outcome.Decoders[labels[0]]); labels[0] == "deflate" {
				tries = append(tries, bareDeflate)
			}
			labels = labels[1:]
		}
		if plain, plainCut, ok := decode(tries, body, cut, outcome.MaxPacked(limit)); ok {
			body, cut = plain, plainCut
		} else if len(labels) == 0 && !isText(body) {
			break
		}
	}
	return nil, false, false
}

// decode returns up to limit bytes from the first decoder that body is fit for.
func decode(decoders []outcome.Decoder, body []byte, cut bool, limit int) (_ []byte, _, ok bool) {
	for _, decoder := range decoders {
		if decoder == nil {
			continue
		}
		r, err := decoder(bufio.NewReader(bytes.NewReader(body)))
		if err != nil {
			continue
		}
		plain, err := io.ReadAll(io.LimitReader(r, int64(limit)))
		// Text can pass for the start of a stream, but hardly for a whole one.
		partial := len(plain) == limit || cut && len(plain) > 0 && errors.Is(err, io.ErrUnexpectedEOF)
		if err == nil && !partial || partial && !isText(body) {
			return plain, partial, true
		}
	}
	return nil, false, false
}

// bareDeflate decodes "deflate" as many servers send it, without zlib's wrapping.
// That has no checksum, so it must end where the body does.
func bareDeflate(r *bufio.Reader) (io.Reader, error) {
	return io.MultiReader(flate.NewReader(r), endOf{r}), nil
}

type endOf struct{ *bufio.Reader }

func (e endOf) Read([]byte) (int, error) {
	if _, err := e.Peek(1); err != nil {
		return 0, err
	}
	return 0, errors.New("more follows the stream")
}

// isText reports whether body looks as text does, and as next to no packed stream does.
func isText(body []byte) bool {
	key := bytes.Index(bytes.ToLower(body), []byte("user-agent"))
	switch kind := http.DetectContentType(body); {
	case len(body) == 0, key == 0, strings.Contains(kind, "utf-16"):
		return true
	case key > 0: // a file, but perhaps stored inside a stream
		return strings.HasPrefix(kind, "text/") && (body[0] < 0x80 || body[0] == 0xef)
	default:
		return strings.HasPrefix(kind, "text/") && utf8.Valid(body)
	}
}

// A chunking says how much of a payload is in HTTP's chunked coding.
type chunking uint8

const (
	notChunked chunking = iota
	oneLine             // it starts with a size but has no whole chunk, as text may by chance
	someChunks          // it breaks off after a whole chunk
	allChunks
)

// unchunk returns the data in the chunks that payload starts with.
func unchunk(payload []byte) (data []byte, state chunking) {
	for rest := bytes.TrimPrefix(payload, []byte("\r\n")); ; {
		line, after, found := bytes.Cut(rest, []byte("\n"))
		digits, _, _ := bytes.Cut(line, []byte(";"))
		if digits = bytes.TrimSpace(digits); len(digits) == 0 || len(digits) > 16 {
			return data, state
		}
		size, err := strconv.ParseUint(string(digits), 16, 64)
		switch {
		case err != nil:
			return data, state
		case size == 0 && (state == someChunks || len(bytes.TrimSpace(after)) == 0):
			return data, allChunks
		case !found, size == 0:
			return data, max(state, oneLine)
		case size >= uint64(len(after)):
			return append(data, after...), max(state, oneLine)
		}
		data, rest = append(data, after[:size]...), bytes.TrimPrefix(after[size:], []byte("\r"))
		if rest, found = bytes.CutPrefix(rest, []byte("\n")); !found {
			return data, max(state, oneLine)
		}
		state = someChunks
	}
}
