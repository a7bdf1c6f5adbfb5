package syntax

import (
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/internal/uri"
)

// Wildcard is the name of the groups that bind a crawler that no group names.
const Wildcard = "*"

// Agent returns the name in a User-agent value: Wildcard, a name to compare
// with product tokens, or "" if the value names nobody.
func Agent(d Dialect, value string) string {
	if d == Exact {
		return value
	}
	if strings.HasPrefix(value, Wildcard) {
		if len(value) == 1 || strings.IndexByte(asciiSpace, value[1]) >= 0 {
			return Wildcard
		}
		return ""
	}
	if d == Google {
		return value[:span(value, letter)]
	}
	return value[:span(value, letter|digit|dot)]
}

// Distinct returns names without those that repeat an earlier one in any letter case.
func Distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		key := strings.ToLower(name)
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

// isToken reports whether s is a product token: letters, digits, '_', '.' and '-'.
func isToken(s string) bool { return s != "" && span(s, letter|digit|dot) == len(s) }

// IsStrictToken reports whether s is a product token by the grammar of
// RFC 9309 section 2.2.1: letters, '_' and '-'.
func IsStrictToken(s string) bool { return s != "" && span(s, letter) == len(s) }

// Obeys reports whether an Allow or Disallow line with this value is a rule in d.
func Obeys(d Dialect, pattern string) bool {
	return d == Google || pattern != "" && (pattern[0] == '/' || pattern[0] == '*' && d == Standard)
}

// ParseDelay reads a Crawl-delay value: decimal seconds, such as 10, 0.5 or .5.
// A value too large for a Duration saturates.
func ParseDelay(value string) (delay time.Duration, ok bool) {
	whole, fraction, _ := strings.Cut(value, ".")
	if digits := span(whole, digit) + span(fraction, digit); digits == 0 || digits != len(whole)+len(fraction) {
		return 0, false
	}
	const nanosecondDigits = 9
	for i := range len(whole) + nanosecondDigits {
		var next time.Duration
		if i < len(whole) {
			next = time.Duration(whole[i] - '0')
		} else if j := i - len(whole); j < len(fraction) {
			next = time.Duration(fraction[j] - '0')
		}
		if delay > (math.MaxInt64-next)/10 {
			return math.MaxInt64, true
		}
		delay = delay*10 + next
	}
	return delay, true
}

// A class is a set of bytes.
type class uint8

const (
	letter class = 1 << iota // with '_' and '-'
	digit
	dot
)

var classes = func() (t [256]class) {
	for c := range byte(128) {
		switch {
		case 'a' <= lower(c) && lower(c) <= 'z', c == '_', c == '-':
			t[c] = letter
		case '0' <= c && c <= '9':
			t[c] = digit
		case c == '.':
			t[c] = dot
		}
	}
	return t
}()

// span returns how many bytes at the start of s are in set.
func span(s string, set class) int {
	n := 0
	for n < len(s) && classes[s[n]]&set != 0 {
		n++
	}
	return n
}

// IsSitemapURL reports whether value is an absolute http or https URL. It leaves
// the path to the caller.
func IsSitemapURL(value string) bool {
	scheme, authority, _ := uri.Split(value)
	origin, err := url.Parse("//" + authority)
	return (equalFold(scheme, "http") || equalFold(scheme, "https")) && err == nil && origin.Hostname() != ""
}
