// Package syntax reads a robots.txt file: bytes to text (Decoder), text to
// records (Scanner), and records to the group that binds one crawler
// (Selection). No content makes reading fail.
//
// Matching, lint and the strict tester all read through this package.
package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// A Dialect decides how a file is read and how its rules are ranked.
type Dialect uint8

const (
	// Standard is RFC 9309, forgiving the slips that site owners really make.
	Standard Dialect = iota
	// Exact matches as Standard does, but ignores what is not well formed.
	Exact
	// Google follows Google's open-source parser, quirk for quirk.
	Google
)

var dialectNames = []string{Standard: "standard", Exact: "exact", Google: "google"}

// String returns "standard", "exact" or "google".
func (d Dialect) String() string {
	if int(d) >= len(dialectNames) {
		return fmt.Sprintf("Dialect(%d)", d)
	}
	return dialectNames[d]
}

// MarshalText returns the dialect's name.
func (d Dialect) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText sets d from a dialect's name, in any letter case.
func (d *Dialect) UnmarshalText(name []byte) error {
	i := slices.Index(dialectNames, strings.ToLower(string(name)))
	if i < 0 {
		return fmt.Errorf("unknown dialect %q: use standard, exact or google", name)
	}
	*d = Dialect(i)
	return nil
}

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
