package overlay

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/octet"
)

// Witness returns a URL on which the engine shows d, as short and usual as it can make one.
func (s *Search) Witness(d Difference) string {
	// The star is a stranger to Google, and the escape to the other dialects.
	for _, filler := range []string{"x", "z", "0", "~", string(octet.AppendEscape(nil, s.stranger)), "*"} {
		full := Origin + strings.ReplaceAll(d.Glob, "*", filler)
		short := Example(d.Glob, filler)
		for _, url := range []string{short, short + filler, full} {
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

// Example returns a URL that glob matches. A star is empty, unless a name or a value would then be missing.
func Example(glob, filler string) string {
	url, hasQuery := append(make([]byte, 0, len(Origin)+len(glob)), Origin...), false
	for i := range len(glob) {
		switch c := glob[i]; {
		case c != octet.Star:
			url, hasQuery = append(url, c), hasQuery || c == '?'
		case i+1 == len(glob):
		case glob[i+1] == '&' && !hasQuery:
			url, hasQuery = append(append(url, '?'), filler...), true
		case strings.IndexByte("/?&=", glob[i-1]) >= 0 && strings.IndexByte("/.&=-_,;", glob[i+1]) >= 0:
			url = append(url, filler...)
		}
	}
	return string(url)
}
