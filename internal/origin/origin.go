// Package origin names the scope of a robots.txt file: scheme, host and port.
//
// An origin's key is how URLs on it usually start, such as https://example.com:
// lower-case, in ASCII, with a port only if it is not the default. A table that
// holds only keys can therefore be tried with Prefix first, which costs far less
// than Key, and any hit is right.
package origin

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/robotsvm/robotsvm/internal/uri"
)

// Prefix cuts url after its authority. The target, to match rules against, is the
// path if every dialect reads that alone as it does in url, and otherwise all of url.
func Prefix(url string) (prefix, target string) {
	_, _, tail := uri.Split(url)
	if tail != "" && tail[0] == '/' && !strings.HasPrefix(tail, "//") {
		return url[:len(url)-len(tail)], tail
	}
	return url[:len(url)-len(tail)], url
}

// maxHost is the longest name that DNS allows, with its final dot.
const maxHost = 254

// toASCII maps names as browsers do: '_' is allowed, and so is "--" anywhere.
var toASCII = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.BidiRule())

// Key returns the key of url, if it is an absolute http or https URL.
func Key(url string) (key string, ok bool) {
	b, ok := AppendKey(nil, url)
	return string(b), ok
}

// AppendKey appends Key(url) to dst. It allocates only for a host outside ASCII.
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
	if len(host) > utf8.UTFMax*maxHost {
		return dst, false
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		addr, err := netip.ParseAddr(host[1 : len(host)-1])
		return append(addr.AppendTo(append(dst, '[')), ']'), err == nil && addr.Is6() && addr.Zone() == ""
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		ascii, err := toASCII.ToASCII(host)
		if err != nil || !utf8.ValidString(host) {
			return dst, false
		}
		host = ascii
	}
	for _, c := range []byte(host) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.' && c != '-' && c != '_' {
			return dst, false
		}
		dst = append(dst, c)
	}
	return dst, host != "" && len(host) <= maxHost
}
