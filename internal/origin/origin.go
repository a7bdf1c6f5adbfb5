// Package origin names the scope of a robots.txt file: scheme, host and port.
//
// An origin's key is how URLs on it usually start, such as https://example.com:
// lower-case, in ASCII, without a final dot, with a port only if it is not the
// default. A table that holds only keys can therefore be tried with Prefix first,
// which costs far less than Key, and any hit is right.
package origin

import (
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/robotsvm/robotsvm/internal/uri"
)

// ErrInvalidURL is the error for a URL that has no key.
var ErrInvalidURL = errors.New("not an absolute http or https URL")

// Prefix cuts url after its authority. The tail is "/" if nothing follows.
func Prefix(url string) (prefix, tail string) {
	if _, _, tail = uri.Split(url); tail == "" {
		return url, "/"
	}
	return url[:len(url)-len(tail)], tail
}

// maxHost is the longest name that DNS allows.
const maxHost = 253

// toASCII maps names as browsers do: '_' is allowed, and so is "--" anywhere.
var toASCII = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.BidiRule())

// Key returns the key of url, if it is an absolute http or https URL.
func Key(url string) (key string, ok bool) {
	b, ok := AppendKey(nil, url)
	return string(b), ok
}

// AppendKey appends Key(url) to dst. It allocates only for a host that is escaped or outside ASCII.
func AppendKey(dst []byte, url string) (_ []byte, ok bool) {
	scheme, authority, _ := uri.Split(url)
	var defaultPort uint64
	switch {
	case strings.Contains(authority, `\`): // parsers disagree on where such a host starts
		return dst, false
	case strings.EqualFold(scheme, "https"):
		dst, defaultPort = append(dst, "https://"...), 443
	case strings.EqualFold(scheme, "http"):
		dst, defaultPort = append(dst, "http://"...), 80
	default:
		return dst, false
	}
	host, port := authority[strings.LastIndexByte(authority, '@')+1:], ""
	if i := strings.LastIndexAny(host, ":]"); i >= 0 && host[i] == ':' {
		host, port = host[:i], host[i+1:]
	}
	if dst, ok = appendHost(dst, host); !ok || port == "" {
		return dst, ok
	}
	n, err := strconv.ParseUint(port, 10, 16)
	if n != defaultPort {
		dst = strconv.AppendUint(append(dst, ':'), n, 10)
	}
	return dst, err == nil
}

func appendHost(dst []byte, host string) (_ []byte, ok bool) {
	if len(host) > len("%HH")*utf8.UTFMax*(maxHost+1) {
		return dst, false
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		addr, err := netip.ParseAddr(host[1 : len(host)-1])
		return append(addr.AppendTo(append(dst, '[')), ']'), err == nil && addr.Is6() && addr.Zone() == ""
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r == '%' || r >= utf8.RuneSelf }) {
		decoded, err := url.PathUnescape(host) // url.URL.String escapes a host outside ASCII
		if err != nil || !utf8.ValidString(decoded) {
			return dst, false
		}
		if host, err = toASCII.ToASCII(decoded); err != nil {
			return dst, false
		}
	}
	host = strings.TrimSuffix(host, ".")
	for _, c := range []byte(host) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.' && c != '-' && c != '_' {
			return dst, false
		}
		dst = append(dst, c)
	}
	return dst, host != "" && len(host) <= maxHost && !strings.HasSuffix(host, ".")
}
