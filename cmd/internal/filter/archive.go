package filter

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"github.com/robotsvm/robotsvm/crawl"
	"github.com/robotsvm/robotsvm/internal/origin"
)

// An archive gathers the newest capture of each URL from WARC files. Any URL may
// be where a robots.txt redirects to, so all are kept, but none with its body.
type archive struct {
	store    *Store
	captures map[string]capture // by captureKey
	payloads map[string]ruleSet // by WARC-Payload-Digest, for revisit records
}

type capture struct {
	date     time.Time
	rules    ruleSet // for a redirect, those that hold if it is one too many
	location string  // the captureKey that it redirects to
	revisits string  // the payload digest of the capture that it repeats
}

func newArchive(s *Store) *archive {
	return &archive{s, map[string]capture{}, map[string]ruleSet{}}
}

func captureKey(u *url.URL) (string, bool) {
	key, ok := origin.Key(u.Scheme + "://" + u.Host)
	return key + u.RequestURI(), ok
}

func (a *archive) readFile(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	return a.read(f)
}

// read fails on any damage, and looks for the end itself: gowarc reports a file
// that ends inside a record's header as io.EOF too.
func (a *archive) read(file io.Reader) error {
	plain, err := decompress(file)
	if err != nil {
		return err
	}
	defer plain.Close()
	r, records := bufio.NewReader(plain), gowarc.NewUnmarshaler(gowarc.WithSkipParseBlock())
	for n := 1; ; n++ {
		next, err := r.Peek(1)
		for ; err == nil && (next[0] == '\r' || next[0] == '\n'); next, err = r.Peek(1) {
			r.Discard(1)
		}
		if err == io.EOF && n > 1 {
			return nil
		}
		if err == nil {
			err = a.readRecord(records, r)
		}
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return fmt.Errorf("damaged or no WARC file: record %d: %w", n, err)
		}
	}
}

func (a *archive) readRecord(records gowarc.Unmarshaler, r *bufio.Reader) error {
	if magic, _ := r.Peek(len("WARC/")); string(magic) != "WARC/" {
		return errors.New("it does not start with WARC/")
	}
	record, _, findings, err := records.Unmarshal(r)
	if err != nil {
		return err
	}
	defer record.Close()
	if !record.WarcHeader().Has(gowarc.ContentLength) {
		return errors.New("it has no Content-Length")
	}
	for _, finding := range findings { // the other kinds are slips of form, which real archives have
		_, short := errors.AsType[*gowarc.ContentLengthError](finding)
		if _, altered := errors.AsType[*gowarc.DigestError](finding); short || altered {
			return finding
		}
	}
	if kind := record.Type(); kind != gowarc.Response && kind != gowarc.Revisit {
		return nil
	}
	return a.addCapture(record)
}

func (a *archive) addCapture(record gowarc.WarcRecord) error {
	fields := record.WarcHeader()
	target, err := url.Parse(strings.Trim(fields.Get(gowarc.WarcTargetURI), "<>"))
	if err != nil {
		return nil // no URL that could be asked for
	}
	key, ok := captureKey(target)
	if !ok {
		return nil
	}
	var c capture
	if c.date, err = record.Date(); err != nil {
		return err
	}
	content, err := record.Block().RawBytes()
	if err != nil {
		return err
	}
	o := a.outcome(content, fields.Get(gowarc.WarcTruncated))
	digest, hasFile := fields.Get(gowarc.WarcPayloadDigest), o.Status/100 == 2

	if record.Type() == gowarc.Revisit && (hasFile || o.Status == 0) {
		c.revisits = digest
	} else if o.Status == http.StatusNotModified {
		return nil // the capture before it stands
	} else if c.rules, err = a.store.interpret(o); err != nil {
		return err
	} else if hasFile && digest != "" {
		a.payloads[digest] = c.rules
	}
	if o.IsRedirect() {
		c.location = "nowhere"
		if next, err := target.Parse(o.Header.Get("Location")); err == nil {
			c.location, _ = captureKey(next)
		}
	}
	if !c.date.Before(a.captures[key].date) {
		a.captures[key] = c
	}
	return nil
}

// outcome reads a recorded response. truncated is why the archiver cut it, if it did.
func (a *archive) outcome(content io.Reader, truncated string) crawl.Outcome {
	// Some archivers write "HTTP/2 200", which net/http does not read.
	r := bufio.NewReader(content)
	if start, _ := r.Peek(len("HTTP/2 ")); string(start) == "HTTP/2 " {
		r.Discard(len(start))
		r = bufio.NewReader(io.MultiReader(strings.NewReader("HTTP/2.0 "), r))
	}
	resp, err := http.ReadResponse(r, nil)
	if err != nil {
		return crawl.Outcome{Err: err}
	}
	o := a.store.policies[0].Read(resp)
	switch {
	case o.Status/100 != 2 || truncated == "":
	case truncated == "length" && len(o.Body) > 0: // the archiver's size limit stands in for ours
		o.Truncated, o.Err = true, nil
	default:
		o.Err = io.ErrUnexpectedEOF
	}
	return o
}

// addSites gives the store each origin whose /robots.txt leads to a capture.
func (a *archive) addSites() {
	for key, c := range a.captures {
		prefix, path := origin.Prefix(key)
		if path != "/robots.txt" || a.store.sites[prefix] != nil {
			continue
		}
		for range crawl.MaxRedirects {
			if c.location != "" {
				c = a.captures[c.location]
			}
		}
		if c.revisits != "" {
			c.rules = a.payloads[c.revisits]
		}
		if c.rules != nil {
			a.store.sites[prefix] = &site{rules: c.rules}
		}
	}
}
