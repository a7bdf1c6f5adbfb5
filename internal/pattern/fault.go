package pattern

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// Faults are the ways in which a rule's value may not say what its owner meant.
type Faults struct {
	Ignored bool // it does not start as the dialect requires

	// The first of each, as an offset in the value, or -1.
	InnerDollar int // a '$' that is not last, and so no anchor
	BadEscape   int // a '%' without two hex digits
}

// Check returns the faults of value in d. An empty value has none.
func Check(value string, d syntax.Dialect) Faults {
	return Faults{
		Ignored:     value != "" && !syntax.Obeys(d, value),
		InnerDollar: strings.IndexByte(strings.TrimSuffix(value, "$"), '$'),
		BadEscape:   octet.BadEscape(value),
	}
}
