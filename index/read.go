package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/outcome"
	"github.com/robotsvm/robotsvm/internal/packed"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/warc"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A reader turns sources into entries, with scratch memory of its own.
type reader struct {
	limit      int  // of a body
	spareCores bool // there are more than readers
	sorter     *sorter
	run        run
	runSize    int
	inRun      map[[sha256.Size]byte]bool // bodies

	records             *warc.Reader
	key, value, payload []byte
}

// newReader returns one of n.
func newReader(c Config, s *sorter, n int) *reader {
	return &reader{
		limit: c.maxSize(), spareCores: n < runtime.GOMAXPROCS(0), sorter: s, runSize: sortMemory / min(n, 16), inRun: map[[sha256.Size]byte]bool{},
		records: warc.NewReader(outcome.MaxPacked(c.maxSize())),
	}
}

func (r *reader) read(s source) error {
	if s.host == "" && isIndex(s.path) {
		return eachEntry(s.path, func(key, value []byte) error {
			if _, ok := hostFileURL(key); ok {
				value = []byte(s.path)
			}
			r.run.add(key, value)
			return r.spillIfFull()
		})
	}
	f, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer f.Close()
	if s.host != "" {
		err = r.readHostFile(f, s)
	} else {
		err = r.readArchive(f)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return nil
}

func (r *reader) spillIfFull() error {
	if n := len(r.run.data); n < r.runSize {
		if n > 1<<20 && cap(r.run.data) < r.runSize { // once, and unlike slices.Grow without touching it all
			r.run.data = append(make([]byte, 0, r.runSize+r.runSize/16), r.run.data...)
		}
		return nil
	}
	clear(r.inRun)
	return r.sorter.spill(&r.run)
}

// readHostFile adds a capture for each scheme. Until the index is written, their value
// is the file's name, for the message if another file differs.
func (r *reader) readHostFile(f io.Reader, s source) error {
	most := outcome.MaxPacked(r.limit)
	body, err := io.ReadAll(io.LimitReader(f, int64(most)))
	if err != nil {
		return err
	}
	body, cut, ok := warc.Unpack(body, len(body) == most, r.limit)
	if !ok {
		return errors.New("it is packed, and damaged")
	}
	c := capture{date: hostFileDate, kind: served, file: r.addBody(body, cut)}
	for _, scheme := range []string{"http://", "https://"} {
		url, _ := origin.Key(scheme + s.host)
		r.addCapture(url, &c, []byte(s.path))
	}
	return r.spillIfFull()
}

func (r *reader) addBody(body []byte, cut bool) FileID {
	file := FileID{sha256.Sum256(body), cut}
	if !r.inRun[file.sum] {
		r.inRun[file.sum] = true
		r.key, r.value = appendBodyKey(r.key[:0], file), s2.EncodeSnappy(r.value[:cap(r.value)], body)
		r.run.add(r.key, r.value)
	}
	return file
}

func (r *reader) addCapture(url string, c *capture, value []byte) {
	r.key = c.appendWhat(appendDate(appendURL(r.key[:0], url), c.date))
	r.run.add(r.key, value)
}

func (r *reader) readArchive(f io.Reader) error {
	plain, err := packed.Open(f)
	if err != nil {
		return fmt.Errorf("damaged or no WARC file: record 1: %w", err)
	}
	defer plain.Close()
	if r.spareCores {
		plain = packed.Ahead(plain)
		defer plain.Close()
	}
	return r.records.Each(plain, func(record *warc.Record) error {
		if record.Type != "response" && record.Type != "revisit" && record.Type != "resource" {
			return nil
		}
		if err := r.addRecord(record); err != nil {
			return r.records.Damage(err)
		}
		return r.spillIfFull()
	})
}

// addRecord keeps the captures of all URLs, since a robots.txt may redirect to any.
func (r *reader) addRecord(record *warc.Record) (err error) {
	if record.Target == "" {
		return errors.New("it has no WARC-Target-URI")
	}
	url, ok := urlKey(record.Target)
	if !ok {
		return nil // no URL that could be asked for
	}
	var c capture
	if c.date, err = warc.ParseDate(record.Date); err != nil {
		return err
	}
	resp := record.Response()
	r.payload = record.AppendPayloadID(r.payload[:0])
	if record.PayloadDigest == "" && record.Type != "revisit" && len(resp.Payload) > 0 && !record.Long {
		r.payload = warc.AppendID(r.payload, resp.Payload)
	}
	payload := word.String(r.payload[:min(len(r.payload), maxPayload)])

	c.kind = failed
	switch class := outcome.Of(resp.Status); {
	case record.Type == "revisit" && (class == outcome.File || class == outcome.NotModified || resp.Status == 0):
		c.setRevisit(record, url, payload, class)
	case class == outcome.File:
		if body, cut, ok := record.Body(resp, r.limit); ok {
			c.kind, c.file, c.markup = served, r.addBody(body, cut), mayBePage(body, resp.ContentType)
		}
	case class == outcome.Redirect:
		c.setRedirect(record.Target, resp.Location)
	case resp.Status == http.StatusUnauthorized, resp.Status == http.StatusForbidden:
		c.kind = refused
	case class == outcome.Unavailable:
		c.kind = gone
	}
	r.addCapture(url, &c, nil)
	if payload != "" && record.Type != "revisit" && c.kind != redirect {
		r.key = c.appendWhat(appendPayload(r.key[:0], payload))
		r.run.add(r.key, nil)
	}
	return nil
}

// setRedirect leaves c as it is if location cannot be used.
func (c *capture) setRedirect(target, location string) {
	to, err := outcome.Location(target, location)
	if err == nil {
		c.kind = redirect
		c.url, _ = urlKey(to.String())
	}
}

func (c *capture) setRevisit(record *warc.Record, url, payload string, class outcome.Class) {
	if date, err := warc.ParseDate(record.RefersToDate); err == nil {
		if c.url, c.urlDate = url, date; record.RefersToURL != "" {
			c.url, _ = urlKey(record.RefersToURL)
		}
	}
	if c.kind, c.payload, c.isFile = revisit, payload, class == outcome.File; c.url == "" && payload == "" {
		*c = capture{date: c.date, kind: repeat}
	}
}

// mayBePage reports whether body starts with markup, or is labelled as HTML and does
// not start with a record. Sites put that label on real files, and on empty ones.
func mayBePage(body []byte, contentType string) bool {
	labelled := strings.Contains(strings.ToLower(contentType), "html")
	for r := range syntax.Records(syntax.Decode(body[:min(len(body), 4<<10)], syntax.Standard), syntax.Standard) {
		return r.Text[0] == '<' || labelled && (r.Kind == syntax.Malformed || r.Kind == syntax.Other && syntax.UsageKey(r.Key()) == "")
	}
	return labelled && len(body) > 4<<10
}
