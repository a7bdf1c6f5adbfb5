package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// A Dialect decides how a file is read and how its rules are ranked. Public
// packages alias it, so its exported methods are public too.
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
