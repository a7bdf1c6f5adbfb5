// Package outcome says what a response to a request for /robots.txt means (RFC 9309
// section 2.3), whether it has just arrived or lies in an archive.
package outcome

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// MaxRedirects is the number of redirects that are followed. One more is Unavailable.
const MaxRedirects = 5

// A Class is the statuses that have the same meaning.
type Class uint8

const (
	Failure     Class = iota // says nothing about the rules: 206, 429, 5xx, and any status that is not final
	File                     // the body is the file
	NotModified              // the last good copy holds
	Redirect                 // a Failure unless it has a usable Location
	Unavailable              // there is no file
)

// Of returns the class of an HTTP status.
func Of(status int) Class {
	switch {
	case status < 200, status == 206, status == 429, status >= 500:
		return Failure
	case status < 300:
		return File
	case status == 304:
		return NotModified
	case status < 400:
		return Redirect
	}
	return Unavailable
}

// Location returns where a redirect from base leads, given its Location header.
func Location(base, header string) (*url.URL, error) {
	ref := strings.TrimSpace(header)
	if ref == "" {
		return nil, errors.New("without a Location")
	}
	u, err := Resolve(base, ref)
	if err != nil {
		return nil, fmt.Errorf("with the unusable Location %.100q", ref)
	}
	u.User = nil
	return u, nil
}

// Resolve returns the http or https URL that ref names in a document at base, fit to be sent.
func Resolve(base, ref string) (*url.URL, error) {
	ref, _, _ = strings.Cut(ref, "#")
	from, baseErr := url.Parse(base)
	u, err := url.Parse(ref)
	if err = errors.Join(baseErr, err); err != nil {
		return nil, err
	}
	u = from.ResolveReference(u)
	if _, ok := origin.Key(u.Scheme + "://" + u.Host); !ok {
		return nil, origin.ErrInvalidURL
	}
	// net/url escapes a path, but would let a query break the request line.
	var query []byte
	for _, c := range []byte(u.RawQuery) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			query = octet.AppendEscape(query, c)
		} else {
			query = append(query, c)
		}
	}
	u.RawQuery = string(query)
	return u, nil
}

// CheckMaxSize returns an error unless n can be the size limit in a MaxSize field.
func CheckMaxSize(n int) error {
	if n < 0 || n > program.MaxSize {
		return fmt.Errorf("MaxSize is %d, not from 0 to %d", n, program.MaxSize)
	}
	return nil
}

// Within returns what counts of a file's body under a size limit: all of it or, if
// it is longer or was cut already, the whole lines within the limit.
func Within(body []byte, wasCut bool, limit int, d syntax.Dialect) (_ []byte, cut bool) {
	if !wasCut && len(body) <= limit {
		return body, false
	}
	// Half a rule would match more than the whole. Lines end in text, not in bytes.
	text := syntax.Decode(body[:min(len(body), limit)], d)
	text = text[:min(len(text), program.MaxSize)]
	return []byte(text[:strings.LastIndexAny(text, "\r\n")+1]), true
}
