package warc

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"strings"
)

// An algorithm is a known kind of digest.
type algorithm struct {
	name  string
	new   func() hash.Hash
	empty []byte // its sum of nothing
}

func newAlgorithm(name string, new func() hash.Hash) algorithm {
	return algorithm{name, new, new().Sum(nil)}
}

var (
	algorithms = [...]algorithm{newAlgorithm("sha1", sha1.New), newAlgorithm("sha256", sha256.New), newAlgorithm("sha512", sha512.New), newAlgorithm("md5", md5.New)}
	rawBase32  = base32.StdEncoding.WithPadding(base32.NoPadding)
)

// A digest is a field such as sha1:CIBK2YFS..., read.
type digest struct {
	kind int    // in algorithms, or -1
	sum  []byte // empty if the kind is unknown, or the text is no sum of that kind
}

// parseDigest tells hex, base32 and base64 apart by their lengths. It appends the sum to buf.
func parseDigest(buf []byte, field string) digest {
	name, text, _ := strings.Cut(field, ":")
	name, text = strings.ReplaceAll(strings.TrimSpace(name), "-", ""), strings.TrimRight(strings.TrimSpace(text), "=")
	for kind := range algorithms {
		if !strings.EqualFold(name, algorithms[kind].name) {
			continue
		}
		sum, err := buf, error(nil)
		switch size := len(algorithms[kind].empty); len(text) {
		case hex.EncodedLen(size):
			sum, err = hex.AppendDecode(buf, []byte(text))
		case rawBase32.EncodedLen(size):
			sum, err = rawBase32.AppendDecode(buf, []byte(strings.ToUpper(text)))
		case base64.RawStdEncoding.EncodedLen(size):
			sum, err = base64.RawStdEncoding.AppendDecode(buf, []byte(strings.NewReplacer("-", "+", "_", "/").Replace(text)))
		}
		if err != nil {
			sum = nil
		}
		return digest{kind, sum}
	}
	return digest{kind: -1}
}

func (d digest) known() bool   { return d.kind >= 0 }
func (d digest) isEmpty() bool { return d.known() && bytes.Equal(d.sum, algorithms[d.kind].empty) }

// AppendPayloadID appends bytes that stand for the record's payload digest, however
// that is spelt, and nothing if it has none or that of an empty payload.
func (r *Record) AppendPayloadID(dst []byte) []byte {
	var buf [sha512.Size]byte
	switch d := parseDigest(buf[:0], r.PayloadDigest); {
	case d.isEmpty():
		return dst
	case d.known():
		return append(append(append(dst, algorithms[d.kind].name...), ':'), d.sum...)
	}
	return append(dst, r.PayloadDigest...)
}

// AppendID is AppendPayloadID for a payload that came without a digest. It takes
// the kind that nearly all revisits name.
func AppendID(dst, payload []byte) []byte {
	sum := sha1.Sum(payload)
	return append(append(dst, "sha1:"...), sum[:]...)
}

// A checker is the scratch memory for checking records.
type checker struct{ block, payload summer }

// A summer compares data with a digest. If that is of no known kind, all data agrees.
type summer struct {
	digest
	hashes    [len(algorithms)]hash.Hash
	want, got [sha512.Size]byte
}

func (s *summer) start(data []byte) *summer {
	if s.known() {
		if s.hashes[s.kind] == nil {
			s.hashes[s.kind] = algorithms[s.kind].new()
		}
		s.hashes[s.kind].Reset()
		s.Write(data)
	}
	return s
}

func (s *summer) Write(data []byte) (int, error) {
	if s.known() {
		s.hashes[s.kind].Write(data)
	}
	return len(data), nil
}

func (s *summer) agrees() bool {
	return !s.known() || bytes.Equal(s.hashes[s.kind].Sum(s.got[:0]), s.sum)
}

// check reads the more bytes that follow r.Block, and checks r's digests.
func (c *checker) check(r *Record, in io.Reader, more int64) error {
	block, payload := &c.block, &c.payload
	block.digest, payload.digest = parseDigest(block.want[:0], r.BlockDigest), parseDigest(payload.want[:0], r.PayloadDigest)
	if r.Type == "revisit" && block.isEmpty() {
		block.kind = -1 // Wget writes that on every revisit
	}
	if r.Type == "revisit" || r.Type == "continuation" || r.Segmented {
		payload.kind = -1 // it is of a payload that is elsewhere
	}
	stored := r.Block
	if payload.known() && r.isHTTP() {
		_, stored, _ = cutHeader(r.Block)
	}
	block.start(r.Block)
	payload.start(stored)
	if more > 0 {
		if _, err := io.CopyN(io.MultiWriter(block, payload), in, more); err != nil {
			return err
		}
	}
	if !block.agrees() {
		return errors.New("its block does not match its digest")
	}
	if !payload.agrees() && !r.hasOtherPayload(payload) {
		return errors.New("its payload does not match its digest")
	}
	return nil
}

// hasOtherPayload tries the other things that archivers take for the payload.
func (r *Record) hasOtherPayload(s *summer) bool {
	payload := r.Response().Payload
	unchunked, state := unchunk(payload)
	if r.Long {
		return state != notChunked // which cannot be checked from its start alone
	}
	return s.start(payload).agrees() || state != notChunked && s.start(unchunked).agrees() || !r.isHTTP() && s.start(r.Block).agrees()
}
