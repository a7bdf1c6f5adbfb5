package crawl

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/robotsvm/robotsvm/internal/outcome"
)

// MaxRedirects is the number of redirects that are followed. One more counts as status 404.
const MaxRedirects = outcome.MaxRedirects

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
	return o.class() == outcome.Failure || o.class() == outcome.Redirect && !o.IsRedirect()
}

// IsRedirect reports whether o is a redirect that should be followed.
func (o Outcome) IsRedirect() bool {
	if o.class() != outcome.Redirect {
		return false
	}
	_, err := o.location()
	return err == nil
}

func (o Outcome) hasFile() bool     { return o.class() == outcome.File }
func (o Outcome) notModified() bool { return o.class() == outcome.NotModified }

func (o Outcome) class() outcome.Class {
	if o.Err != nil {
		return outcome.Failure
	}
	return outcome.Of(o.Status)
}

// location returns where a redirect leads.
func (o Outcome) location() (*url.URL, error) {
	u, err := outcome.Location(cmp.Or(o.URL, "http://unknown.invalid/"), o.Header.Get("Location"))
	if err != nil {
		return nil, fmt.Errorf("status %d %w", o.Status, err)
	}
	return u, nil
}
