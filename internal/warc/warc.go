// Package warc reads web archives (ISO 28500) as real archivers write them: it
// forgives slips of form, and refuses damage. A test in the integration module
// compares it with gowarc.
package warc

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/internal/word"
)

// Magic starts every record.
const Magic = "WARC/"

// maxHeader bounds a record's header, and is the room that is left for an HTTP one.
const maxHeader = 1 << 20

// A Record holds the fields that matter here. All of it is valid only until the next one is read.
type Record struct {
	Type                       string // in lower case
	Target, Date               string
	RefersToURL, RefersToDate  string
	Truncated                  string // why the archiver stopped early, in lower case
	Segmented                  bool   // the block goes on in other records
	BlockDigest, PayloadDigest string

	Block []byte // only its start, if Long
	Long  bool

	contentType, length string
}

// A Reader reads the records of an archive that has been unpacked.
type Reader struct {
	in       *bufio.Reader
	maxBlock int
	count    int
	header   []byte
	record   Record
	checker  checker
}

// NewReader returns a Reader that keeps at least maxPayload bytes of each payload.
func NewReader(maxPayload int) *Reader {
	return &Reader{in: bufio.NewReaderSize(nil, 64<<10), maxBlock: maxHeader + maxPayload}
}

// Each calls f for each record of an archive, once its digests are checked. An
// error names the record.
func (r *Reader) Each(archive io.Reader, f func(*Record) error) error {
	r.in.Reset(archive)
	for r.count = 1; ; r.count++ {
		next, err := r.in.Peek(1)
		for ; err == nil && (next[0] == '\r' || next[0] == '\n'); next, err = r.in.Peek(1) {
			r.in.Discard(1)
		}
		if err == io.EOF && r.count > 1 {
			return nil
		}
		if err == gzip.ErrChecksum && r.count > 1 { // which follows the record that it is of
			r.count--
		} else if r.record = (Record{Block: r.record.Block[:0]}); err == nil {
			err = r.readHeader()
		}
		if err == nil {
			err = r.readBlock()
		}
		if err == io.EOF {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return r.Damage(err)
		}
		if err := f(&r.record); err != nil {
			return err
		}
	}
}

// Damage returns err as a fault of the current record.
func (r *Reader) Damage(err error) error {
	if r.record.Target != "" {
		err = fmt.Errorf("for %.200s: %w", r.record.Target, err)
	}
	return fmt.Errorf("damaged or no WARC file: record %d: %w", r.count, err)
}

func (r *Reader) readHeader() error {
	if start, err := r.in.Peek(len(Magic)); err != nil {
		return err
	} else if string(start) != Magic {
		return errors.New("it does not start with " + Magic)
	}
	r.header = r.header[:0]
	for !bytes.HasSuffix(r.header, []byte("\n\r\n")) && !bytes.HasSuffix(r.header, []byte("\n\n")) {
		part, err := r.in.ReadSlice('\n')
		if err != nil && err != bufio.ErrBufferFull {
			return err
		}
		if r.header = append(r.header, part...); len(r.header) > maxHeader {
			return fmt.Errorf("its header is over %d bytes", maxHeader)
		}
	}
	rec := &r.record
	eachField(word.String(r.header), func(name []byte, value string) {
		switch string(name) {
		case "warc-type":
			rec.Type = strings.ToLower(value)
		case "warc-target-uri":
			rec.Target = unbracket(value)
		case "warc-date":
			rec.Date = value
		case "warc-refers-to-target-uri":
			rec.RefersToURL = unbracket(value)
		case "warc-refers-to-date":
			rec.RefersToDate = value
		case "warc-truncated":
			rec.Truncated = strings.ToLower(value)
		case "warc-segment-number":
			rec.Segmented = true
		case "warc-block-digest":
			rec.BlockDigest = value
		case "warc-payload-digest":
			rec.PayloadDigest = value
		case "content-type":
			rec.contentType = value
		case "content-length":
			rec.length = value
		}
	})
	if rec.Type == "" {
		return errors.New("it has no WARC-Type")
	}
	return nil
}

// eachField calls f with the lower-case name and the trimmed value of each field in
// a WARC or HTTP header. It passes over lines that are no field.
func eachField(header string, f func(name []byte, value string)) {
	var buf [len("warc-refers-to-target-uri")]byte // the longest that matters
	for header != "" {
		var line string
		line, header, _ = strings.Cut(header, "\n")
		name, value, ok := strings.Cut(line, ":")
		if header != "" && (header[0] == ' ' || header[0] == '\t') { // it is folded
			end := 0
			for line := range strings.Lines(header) {
				if line[0] != ' ' && line[0] != '\t' {
					break
				}
				end += len(line)
			}
			value, header = strings.Join(strings.Fields(value+" "+header[:end]), " "), header[end:]
		}
		if name = strings.TrimSpace(name); ok && len(name) <= len(buf) {
			for i := range len(name) {
				buf[i] = name[i] | 0x20 // leaves '-' as it is
			}
			f(buf[:len(name)], strings.TrimSpace(value))
		}
	}
}

func unbracket(uri string) string {
	if len(uri) > 1 && uri[0] == '<' && uri[len(uri)-1] == '>' {
		return strings.TrimSpace(uri[1 : len(uri)-1])
	}
	return uri
}

func (r *Reader) readBlock() error {
	rec := &r.record
	length, err := strconv.ParseUint(rec.length, 10, 63)
	if err != nil {
		return errors.New("it has no valid Content-Length")
	}
	kept := int(min(length, uint64(r.maxBlock)))
	rec.Block, rec.Long = slices.Grow(rec.Block, kept)[:kept], uint64(kept) < length
	if _, err := io.ReadFull(r.in, rec.Block); err != nil {
		return err
	}
	return r.checker.check(rec, r.in, int64(length)-int64(kept))
}

// anyDate takes what ISO 8601 does, and the 14 digits of older archives.
var anyDate = regexp.MustCompile(`(?i)^(\d{4})(?:-?(\d\d)(?:-?(\d\d)(?:[T ]?(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?)?)?)? ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?$`)

// ParseDate reads a date of any precision as the start of its period, in UTC
// unless it has a zone.
func ParseDate(date string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, date)
	if err == nil {
		return t, nil
	}
	if m := anyDate.FindStringSubmatch(date); m != nil {
		parts := []any{"", "01", "01", "00", "00", "00", "0", "+00", "00"}
		for i, part := range m[1:] {
			if part != "" {
				parts[i] = part
			}
		}
		if t, err = time.Parse(time.RFC3339, fmt.Sprintf("%s-%s-%sT%s:%s:%s.%s%s:%s", parts...)); err == nil {
			return t, nil
		}
	}
	return t, fmt.Errorf("%.60q is no date", date)
}
