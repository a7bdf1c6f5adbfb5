package overlay

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/octet"
)

// Witness returns a URL on which the engine shows d, as short and usual as it can make one.
func (s *Search) Witness(d Difference) string {
	// The star is a stranger to Google, and the escape to the other dialects.
	for _, filler := range []string{"x", "z", "0", "~", string(octet.AppendEscape(nil, s.stranger)), "*"} {
		usual := Example(d.Glob, filler)
		for _, url := range []string{usual, Origin + strings.ReplaceAll(d.Glob, "*", ""), usual + filler, Origin + strings.ReplaceAll(d.Glob, "*", filler)} {
			if s.Shows(url, d) {
				return url
			}
		}
	}
	return string(appendSample(nil, d.Glob, s.stranger))
}

// Shows reports whether the rules of d decide url.
func (s *Search) Shows(url string, d Difference) bool {
	old, new := s.judge(url)
	return old.Line == d.Old.Line && new.Line == d.New.Line
}

// Example returns a URL that glob matches. A star is empty, unless a name, a value or a separator would then be missing.
func Example(glob, filler string) string {
	url, hasQuery := append(make([]byte, 0, len(Origin)+len(glob)), Origin...), false
	isSign := func(c byte) bool { return strings.IndexByte("/?&=.-_,;:", c) >= 0 }
	for i := range len(glob) {
		gap := ""
		switch c := glob[i]; {
		case c != octet.Star:
			gap = glob[i : i+1]
		case i+1 == len(glob) || glob[i+1] == '?':
		case glob[i+1] == '&' && !hasQuery:
			gap = "?" + filler
		case isSign(glob[i+1]):
			if isSign(glob[i-1]) {
				gap = filler
			}
		case !hasQuery && lateness(glob[i+1:]) == inQuery:
			gap = "?"
		case isSign(glob[i-1]):
		case hasQuery:
			gap = "&"
		default:
			gap = "/"
		}
		url, hasQuery = append(url, gap...), hasQuery || strings.HasPrefix(gap, "?")
	}
	return string(url)
}
