// Package syntax reads a robots.txt file: bytes to text (Decoder), text to
// records (Scanner), and records to the groups that bind one crawler
// (Selection). Reading never fails.
//
// Matching, lint and the strict tester all read through this package.
package syntax

// A Kind says what a line holds.
type Kind uint8

const (
	Malformed  Kind = iota // text that is no record; it changes nothing
	UserAgent              // User-agent
	Allow                  // Allow
	Disallow               // Disallow
	Sitemap                // Sitemap
	CrawlDelay             // Crawl-delay
	Other                  // a record with any other key
)

var kindKeys = [...]string{
	UserAgent: "User-agent", Allow: "Allow", Disallow: "Disallow",
	Sitemap: "Sitemap", CrawlDelay: "Crawl-delay", Other: "",
}

// Key returns the usual spelling of the kind's key, or "" if it has none.
func (k Kind) Key() string { return kindKeys[k] }

// IsRule reports whether k is Allow or Disallow.
func (k Kind) IsRule() bool { return k == Allow || k == Disallow }

// A Record is a line that holds more than white space and a comment.
type Record struct {
	Text   string // the line, less comment and outer white space
	Line   int    // from 1
	Offset int    // where Text starts in the decoded text
	Kind   Kind

	keyLen, valueAt uint32
}

// Key returns the key as written, which starts Text. A Malformed line has none.
func (r *Record) Key() string { return r.Text[:r.keyLen] }

// Value returns the value, which ends Text. That of a Malformed line is all of Text.
func (r *Record) Value() string { return r.Text[r.valueAt:] }

// ValueOffset returns where Value starts in the decoded text.
func (r *Record) ValueOffset() int { return r.Offset + int(r.valueAt) }
