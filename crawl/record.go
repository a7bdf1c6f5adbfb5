package crawl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"time"
)

// A record is a history as a Store keeps it, with the file's text in place of rules,
// so that any token, dialect and release can read it. Its value has three parts:
//
//	robotsvm VERSION CRC\n    the CRC-32 (IEEE) of all after this line, in 8 hex digits
//	{"key": ...}\n            the exported fields
//	the file's bytes
//
// testdata holds a sample of each version.
type record struct {
	Key string `json:"key"`

	// The last outcome that was no failure, if there was one.
	Status    int       `json:"status,omitzero"`
	Fetched   time.Time `json:"fetched,omitzero"`
	Truncated bool      `json:"truncated,omitzero"`
	source
	body []byte

	backOff
}

const (
	recordVersion = 1
	recordHead    = "robotsvm %d %08x\n"
	maxClockSkew  = time.Minute // between the processes that share a Store
)

var errNewerRecord = errors.New("the stored record is from a newer release of robotsvm")

func (r *record) setAnswer(o Outcome, maxSize int) {
	*r = record{Key: r.Key, Status: o.Status, Fetched: o.Time, backOff: r.backOff}
	if o.hasFile() {
		r.source, r.body, r.Truncated = sourceOf(o), o.Body[:min(len(o.Body), maxSize)], o.Truncated || len(o.Body) > maxSize
	} else if o.IsRedirect() {
		r.Status = http.StatusNotFound // one too many
	}
}

func (r *record) outcome() Outcome {
	header := http.Header{"Etag": {r.ETag}, "Last-Modified": {r.LastModified}}
	return Outcome{Status: r.Status, Header: header, Body: r.body, Truncated: r.Truncated, URL: r.URL, Time: r.Fetched}
}

func (r *record) encode() []byte {
	fields, _ := json.Marshal(r) // it fails only for a year past 9999, and the record then reads as damaged
	fields = append(fields, '\n')
	sum := crc32.Update(crc32.ChecksumIEEE(fields), crc32.IEEETable, r.body)
	return bytes.Join([][]byte{fmt.Appendf(nil, recordHead, recordVersion, sum), fields, r.body}, nil)
}

// decodeRecord reads the value that a Store has for key.
func decodeRecord(value []byte, key string, now time.Time) (*record, error) {
	head, rest, _ := bytes.Cut(value, []byte("\n"))
	var version int
	if fmt.Sscanf(string(head[:min(len(head), 32)]), "robotsvm %d ", &version); version > recordVersion {
		return nil, fmt.Errorf("%w: it has version %d, and this one reads %d", errNewerRecord, version, recordVersion)
	}
	fields, body, _ := bytes.Cut(rest, []byte("\n"))
	r := &record{body: body}
	var fault string
	switch latest := now.Add(maxClockSkew); {
	case string(head)+"\n" != fmt.Sprintf(recordHead, recordVersion, crc32.ChecksumIEEE(rest)):
		fault = "its checksum fails"
	case json.Unmarshal(fields, r) != nil || !r.isConsistent():
		fault = "its fields make no sense"
	case r.Key != key:
		fault = "it is that of another origin"
	case r.Fetched.After(latest) || r.Failed.After(latest):
		fault = "it is dated in the future, so some clock is wrong"
	default:
		// A fast clock must not make the record outrank a fetch that follows it.
		r.Fetched, r.Failed = earlier(r.Fetched, now), earlier(r.Failed, now)
		return r, nil
	}
	return nil, errors.New("the stored record is damaged: " + fault)
}

func (r *record) isConsistent() bool {
	answered, failed := !r.Fetched.IsZero(), !r.Failed.IsZero()
	if o := r.outcome(); answered && (o.Failed() || o.notModified()) {
		return false
	}
	return failed == (r.Failures > 0) && r.Failures >= 0 && r.Failures < 1<<30 && r.Retry.Sub(r.Failed) <= MaxTTL
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
