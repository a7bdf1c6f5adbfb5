package crawl

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/origin"
)

// MaxRedirects is the number of redirects that are followed. One more counts as status 404.
const MaxRedirects = 5

// An Outcome is how a request for /robots.txt ended, after any redirects.
type Outcome struct {
	Status int
	Header http.Header
	// Body is that of a 2xx response, decompressed. Truncated says that more followed.
	Body      []byte
	Truncated bool
	// Err is a network failure, a time-out, or a response that cannot be used.
	Err error

	URL  string    // that answered, if known; relative sitemaps are resolved against it
	Time time.Time // when it answered, if known
}

// Failed reports whether o says nothing about the site's rules: it is an error,
// status 206, 429 or 5xx, a redirect that cannot be followed, or a status that HTTP
// does not define as final.
func (o Outcome) Failed() bool {
	switch {
	case o.Err != nil, o.Status < 200, o.Status >= 500:
		return true
	case o.Status/100 == 3:
		return !o.notModified() && !o.IsRedirect()
	}
	return o.Status == http.StatusPartialContent || o.Status == http.StatusTooManyRequests
}

// IsRedirect reports whether o is a redirect that should be followed.
func (o Outcome) IsRedirect() bool {
	if o.Err != nil || o.Status/100 != 3 || o.notModified() {
		return false
	}
	_, err := o.location()
	return err == nil
}

func (o Outcome) hasFile() bool     { return o.Status/100 == 2 && !o.Failed() }
func (o Outcome) notModified() bool { return o.Status == http.StatusNotModified && o.Err == nil }

// location returns where a redirect leads.
func (o Outcome) location() (*url.URL, error) {
	ref := strings.TrimSpace(o.Header.Get("Location"))
	if ref == "" {
		return nil, fmt.Errorf("status %d without a Location", o.Status)
	}
	u, err := resolve(cmp.Or(o.URL, "http://unknown.invalid/"), ref)
	if err != nil {
		return nil, fmt.Errorf("status %d with the unusable Location %.100q", o.Status, ref)
	}
	u.User = nil
	return u, nil
}

// resolve returns the http or https URL that ref names in a document at base, fit to be sent.
func resolve(base, ref string) (*url.URL, error) {
	ref, _, _ = strings.Cut(ref, "#")
	from, baseErr := url.Parse(base)
	u, err := url.Parse(ref)
	if err = errors.Join(baseErr, err); err != nil {
		return nil, err
	}
	u = from.ResolveReference(u)
	if _, ok := origin.Key(u.Scheme + "://" + u.Host); !ok {
		return nil, ErrInvalidURL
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
