// Package lines reads lists as people save them: lines end at CRLF, CR or LF, and
// a byte order mark is dropped, or makes UTF-16 be decoded.
package lines

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robotsvm/robotsvm/internal/word"
)

var lineEnd = word.NewSet("\r\n")

// Cut returns the first line of text, without its end, and the lines after it.
func Cut(text string) (line, rest string) {
	end := lineEnd.Index(text)
	if end == len(text) {
		return text, ""
	}
	if strings.HasPrefix(text[end:], "\r\n") {
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}

// All yields the lines of text with their numbers, from 1. A final line end starts no line.
func All(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for n, rest := 1, text; rest != ""; n++ {
			var line string
			if line, rest = Cut(rest); !yield(n, line) {
				return
			}
		}
	}
}

// Values returns the lines of text that are not blank, trimmed.
func Values(text string) (values []string) {
	for _, line := range All(text) {
		if line = strings.TrimSpace(line); line != "" {
			values = append(values, line)
		}
	}
	return values
}

// Decode returns r as UTF-8, if it starts with a byte order mark, and else as it is.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// A TooLongError is a line past a Reader's limit. Reading on skips the rest of it.
type TooLongError struct{ Limit int }

func (e TooLongError) Error() string { return fmt.Sprintf("a line is longer than %d bytes", e.Limit) }

// A Reader reads a stream in batches of whole lines, in memory bounded by the longest.
type Reader struct {
	raw     *bufio.Reader
	source  *bufio.Reader // raw, decoded; it gives only 4 KiB a call
	limit   int
	rest    []byte // read, but no whole line yet
	afterCR bool   // an LF now would end no line
	skip    bool   // the current line was too long
	err     error
}

// NewReader returns a Reader for lines of up to limit bytes.
func NewReader(r io.Reader, limit int) *Reader {
	raw := bufio.NewReaderSize(r, readSize)
	return &Reader{raw: raw, source: bufio.NewReaderSize(Decode(raw), 1), limit: limit}
}

const readSize = 64 << 10

// Batch reads into the capacity of buf, or a larger buffer, and returns one or
// more whole lines, or else an error; io.EOF at the end. It waits for at least
// atLeast bytes, or the end, and then for no more than a line end. Unless
// atLeast is 0, batches keep every byte: otherwise one may lose the LF of its last CRLF.
func (r *Reader) Batch(buf []byte, atLeast int) ([]byte, error) {
	buf = append(buf[:0], r.rest...)
	r.rest = r.rest[:0]
	whole := 0 // bytes of buf in whole lines
	for r.err == nil && (whole == 0 || len(buf) < atLeast || len(buf) < readSize && r.raw.Buffered() > 0) {
		if len(buf)-whole > r.limit {
			if whole > 0 {
				break
			}
			r.skip = true
			return buf[:0], TooLongError{r.limit}
		}
		start := len(buf)
		if start == cap(buf) {
			buf = slices.Grow(buf, max(start, readSize))
		}
		var n int
		n, r.err = r.source.Read(buf[start:min(cap(buf), whole+r.limit+1)])
		fresh := r.dropEndOfLast(buf[start : start+n])
		buf = buf[:start+len(fresh)]
		if end := lastLineEnd(fresh); end >= 0 {
			whole = start + end + 1
		}
	}
	if r.err == io.EOF {
		whole = len(buf)
	}
	if whole == 0 {
		return buf[:0], r.err
	}
	if atLeast > 0 && r.err == nil && whole == len(buf) && buf[whole-1] == '\r' {
		if next, _ := r.source.Peek(1); string(next) == "\n" {
			r.source.Discard(1)
			buf, whole = append(buf, '\n'), whole+1
		}
	}
	r.rest = append(r.rest, buf[whole:]...)
	r.afterCR = whole == len(buf) && buf[whole-1] == '\r'
	return buf[:whole], nil
}

// dropEndOfLast removes from the start of fresh what belongs to a line that was
// returned or refused already.
func (r *Reader) dropEndOfLast(fresh []byte) []byte {
	keep := fresh
	if r.skip {
		end := lineEnd.Index(word.String(keep))
		if end == len(keep) {
			return nil
		}
		r.skip, r.afterCR, keep = false, keep[end] == '\r', keep[end+1:]
	}
	if r.afterCR && len(keep) > 0 {
		r.afterCR, keep = false, bytes.TrimPrefix(keep, []byte("\n"))
	}
	if len(keep) < len(fresh) {
		return fresh[:copy(fresh, keep)]
	}
	return fresh
}

func lastLineEnd(b []byte) int {
	lf := bytes.LastIndexByte(b, '\n')
	return lf + 1 + bytes.LastIndexByte(b[lf+1:], '\r') // lf itself if no CR follows
}
