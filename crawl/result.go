package crawl

import (
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/outcome"
	"github.com/robotsvm/robotsvm/internal/sent"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/uri"
)

// A Result is the rules that are in force for an origin.
type Result struct {
	// Rules compare a target as it is written. For a URL that will be fetched, use Decide.
	Rules     *robotsvm.Rules
	FromFile  bool // they come from a file, and not from a status
	Truncated bool // only the whole lines of its start were read
	Stale     bool // the last fetch failed, and they are the last good copy

	// Fetched is when the site last gave or confirmed the rules, or, if there are
	// none, when it last failed to.
	Fetched time.Time
	// Expires is when a Cache stops using the Result. For an unreachable site, that
	// is the time to ask again. It is zero from Interpret.
	Expires time.Time

	source   source
	sitemaps string // as written, a line each
}

var allowAll, disallowAll = robotsvm.AllowAll(), robotsvm.DisallowAll()

// Decide returns the verdict that a Cache gives on url, an absolute URL on r's
// origin or a path. The zero Result allows nothing.
func (r Result) Decide(url string) robotsvm.Decision {
	switch tail := uri.Tail(url); {
	case tail == "":
		return robotsvm.Decision{Reason: robotsvm.ReasonInvalidTarget}
	case r.Rules == nil:
		return robotsvm.Decision{Reason: robotsvm.ReasonUnreachable}
	default:
		return decide(r.Rules, tail)
	}
}

// decide judges the URL with the given tail as one that will be fetched.
func decide(rules *robotsvm.Rules, tail string) robotsvm.Decision {
	if sent.IsPlain(tail) {
		return rules.Decide(tail)
	}
	return decideForms(rules, tail)
}

// decideForms is decide for a tail that is not plain.
func decideForms(rules *robotsvm.Rules, tail string) robotsvm.Decision {
	return sent.Judge(tail, func(form string) (robotsvm.Decision, bool) {
		d := rules.Decide(form)
		return d, d.Allowed
	})
}

// allows is decide without the grounds, which cost a cache miss.
func allows(rules *robotsvm.Rules, tail string) bool {
	if sent.IsPlain(tail) {
		return rules.Allowed(tail)
	}
	return decideForms(rules, tail).Allowed
}

// Sitemaps returns the file's sitemaps as absolute http or https URLs, in order and
// without repeats. A relative one is resolved against the URL that served the file,
// and left out if that is not known.
func (r Result) Sitemaps() (sitemaps []string) {
	seen := map[string]bool{}
	for ref := range strings.SplitSeq(r.sitemaps, "\n") {
		if u, err := outcome.Resolve(r.source.URL, ref); ref != "" && err == nil {
			if url := u.String(); !seen[url] {
				seen[url], sitemaps = true, append(sitemaps, url)
			}
		}
	}
	return sitemaps
}

func sitemapLines(text string, d robotsvm.Dialect) string {
	var lines []byte
	for value := range syntax.Sitemaps(text, d) {
		lines = append(append(lines, value...), '\n')
	}
	return string(lines)
}

// afterFailure returns what is in force once the fetch after r has failed.
func (r Result) afterFailure(at time.Time) Result {
	if !r.FromFile {
		return Result{Rules: disallowAll, Fetched: at}
	}
	r.Stale = true
	return r
}

// A source is the URL that served a file, and the validators that hold for that URL alone.
type source struct {
	URL          string `json:"url,omitzero"`
	ETag         string `json:"etag,omitzero"`
	LastModified string `json:"lastModified,omitzero"`
}

// These limits keep a site from making us hold, repeat or send back its longest headers.
const (
	maxSourceURL = 512
	maxValidator = 256
)

func sourceOf(o Outcome) source {
	if len(o.URL) > maxSourceURL {
		site, _ := origin.Key(o.URL)
		return source{URL: site}
	}
	validator := func(key string) string {
		if value := o.Header.Get(key); len(value) <= maxValidator && httpguts.ValidHeaderFieldValue(value) {
			return strings.Clone(value)
		}
		return ""
	}
	return source{strings.Clone(o.URL), validator("Etag"), validator("Last-Modified")}
}
