package warc

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/robotsvm/robotsvm/internal/packed"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A Response is the final HTTP response in a record, valid for as long as that is.
type Response struct {
	Status                int // 0 if the block holds none
	Location, ContentType string
	Payload               []byte // as it is stored

	codings  []string // the values of Content-Encoding, then of Transfer-Encoding
	headless bool     // the block ends inside the header
}

func (r *Record) isHTTP() bool {
	return r.Type == "response" || r.Type == "request" || r.Type == "revisit"
}

// Response reads the block. That of a resource record is a body that came with status 200.
func (r *Record) Response() (resp Response) {
	if r.Type == "resource" {
		return Response{Status: 200, ContentType: r.contentType, Payload: r.Block}
	}
	var header string
	for resp.Payload = r.Block; header == "" || resp.Status/100 == 1; {
		var whole bool
		header, resp.Payload, whole = cutHeader(resp.Payload)
		if resp.Status, resp.headless = statusOf(header), !whole; resp.Status == 0 {
			return Response{Payload: r.Block}
		}
	}
	var length string
	var transfer []string
	eachField(header, func(name []byte, value string) {
		switch string(name) {
		case "location":
			resp.Location = cmp.Or(resp.Location, value)
		case "content-type":
			resp.ContentType = value
		case "content-length":
			length = value
		case "content-encoding":
			resp.codings = append(resp.codings, value)
		case "transfer-encoding":
			transfer = append(transfer, value)
		}
	})
	resp.codings = append(resp.codings, transfer...)
	// One Common Crawl has an empty line too many after each header.
	if rest, ok := bytes.CutPrefix(resp.Payload, []byte("\r\n")); ok && (length == strconv.Itoa(len(rest)) || packed.Coding(rest) != "") {
		resp.Payload = rest
	}
	return resp
}

// cutHeader cuts an HTTP message at its first empty line, if it has one.
func cutHeader(message []byte) (header string, rest []byte, found bool) {
	message = bytes.TrimLeft(message, "\r\n")
	for rest = message; ; {
		line, after, ok := bytes.Cut(rest, []byte("\n"))
		if !ok {
			return word.String(message), nil, false
		}
		if rest = after; len(bytes.TrimLeft(line, "\r")) == 0 {
			return word.String(message[:len(message)-len(rest)]), rest, true
		}
	}
}

// statusOf returns the status in the first line of a header, of any HTTP version, or 0.
func statusOf(header string) int {
	line, _, _ := strings.Cut(header, "\n")
	line = strings.TrimSpace(line)
	gap := strings.IndexAny(line, " \t")
	if gap < len("HTTP") || !strings.EqualFold(line[:len("HTTP")], "HTTP") {
		return 0
	}
	code := strings.TrimSpace(line[gap:])
	status, _ := strconv.Atoi(code[:len(code)-len(strings.TrimLeft(code, "0123456789"))])
	return status
}
