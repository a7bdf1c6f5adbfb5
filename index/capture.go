package index

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/outcome"
	"github.com/robotsvm/robotsvm/normalize"
)

// The entries of format version 1. A fact lies wholly in its key, so that equal
// facts fall together, and the captures of a URL sort by date.
//
//	'b' sha256            a body, whose value is its text as a Snappy block
//	'c' url 0 date what   a capture
//	'd' n payload what    what came with a payload, whose ID has n bytes
//
// A date is seconds since 1970, plus 1<<63, in 8 bytes, then nanoseconds in 4. What
// is a kind, then flags, and then:
//
//	served                sha256
//	redirect              url
//	revisit               date url 0 payload
const (
	bodyPrefix    = 'b'
	capturePrefix = 'c'
	payloadPrefix = 'd'

	dateSize, nanosecondsSize = 12, 4
)

// A kind is what a capture says. Of captures with equal dates the greater kind
// counts, so that doubt gives no permission. The numbers are stored.
type kind uint8

const (
	none    kind = iota // there is no capture
	repeat              // the same as this URL's last capture
	gone                // a 4xx that ends a file
	refused             // 401 or 403
	page                // served, but an HTML page without groups; never stored
	lost                // it leads to a capture that is missing; never stored
	failed              // an outcome.Failure
	served              // a file

	// These stand for another capture.
	redirect
	revisit
)

const (
	flagCut    = 1 << iota // FileID.cut
	flagMarkup             // capture.markup
	flagIsFile             // capture.isFile
)

// A capture is one response for a URL.
type capture struct {
	date time.Time
	kind kind

	file   FileID
	markup bool   // the file may be an HTML page
	table  *table // that has the file

	// What a redirect or a revisit names. The URL is a urlKey.
	url, payload string
	urlDate      time.Time
	isFile       bool // the revisit has the status of a file
}

// hostFileDate is that of a HOST.txt, and later than any in an archive.
var hostFileDate = time.Unix(1<<40, 0)

func (c *capture) isHostFile() bool { return c.date.Equal(hostFileDate) }

const (
	robotsPath = "/robots.txt"
	maxPath    = 1 << 10 // a longer one is kept as its digest
	maxPayload = 255
)

// urlKey returns one spelling of url, without control characters. That of an origin's
// robots.txt is the origin's key.
func urlKey(url string) (key string, ok bool) {
	if key, ok = origin.Key(url); !ok {
		return "", false
	}
	if _, tail := origin.Prefix(url); tail == robotsPath {
		return key, true
	}
	if sent, err := outcome.Resolve(key, url); err == nil { // as a Location that leads here is spelt
		url = sent.String()
	}
	switch path := normalize.Format(string(normalize.AppendPath(nil, url, normalize.Standard)), normalize.Standard); {
	case path == robotsPath:
		return key, true
	case len(path) > maxPath:
		return fmt.Sprintf("%s %x", key, sha256.Sum256([]byte(path))), true
	default:
		return key + path, true
	}
}

func appendBodyKey(dst []byte, file FileID) []byte {
	return append(append(dst, bodyPrefix), file.sum[:]...)
}

// appendURL appends what the keys of a URL's captures start with.
func appendURL(dst []byte, url string) []byte {
	return append(append(append(dst, capturePrefix), url...), 0)
}

// appendPayload appends what the keys for a payload start with.
func appendPayload(dst []byte, payload string) []byte {
	return append(append(dst, payloadPrefix, byte(len(payload))), payload...)
}

func appendDate(dst []byte, t time.Time) []byte {
	return be.AppendUint32(be.AppendUint64(dst, uint64(t.Unix())^1<<63), uint32(t.Nanosecond()))
}

// cutDate panics if b is short, as the other readers here do. Only damage makes it
// so, and a table reports a panic as that.
func cutDate(b []byte) (_ time.Time, rest []byte) {
	return time.Unix(int64(be.Uint64(b)^1<<63), int64(be.Uint32(b[8:]))).UTC(), b[dateSize:]
}

func (c *capture) flags() byte {
	flag := func(set bool, bit byte) byte {
		if set {
			return bit
		}
		return 0
	}
	return flag(c.file.cut, flagCut) | flag(c.markup, flagMarkup) | flag(c.isFile, flagIsFile)
}

func (c *capture) appendWhat(dst []byte) []byte {
	dst = append(dst, byte(c.kind), c.flags())
	switch c.kind {
	case served:
		dst = append(dst, c.file.sum[:]...)
	case redirect:
		dst = append(dst, c.url...)
	case revisit:
		dst = append(append(append(appendDate(dst, c.urlDate), c.url...), 0), c.payload...)
	}
	return dst
}

func (c *capture) readWhat(what []byte, t *table) {
	c.kind, c.file.cut, c.markup, c.isFile = kind(what[0]), what[1]&flagCut != 0, what[1]&flagMarkup != 0, what[1]&flagIsFile != 0
	switch what = what[2:]; c.kind {
	case served:
		c.file.sum, c.table = [sha256.Size]byte(what), t
	case redirect:
		c.url = string(what)
	case revisit:
		c.urlDate, what = cutDate(what)
		c.url, c.payload, _ = strings.Cut(string(what), "\x00")
	}
}

// hostFileURL returns the URL in a key, if that is of a HOST.txt.
func hostFileURL(key []byte) (url []byte, ok bool) {
	if key[0] != capturePrefix {
		return nil, false
	}
	url, rest, _ := bytes.Cut(key[1:], []byte{0})
	return url, bytes.HasPrefix(rest, hostFileKey)
}

var hostFileKey = appendDate(nil, hostFileDate)
