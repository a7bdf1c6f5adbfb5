// Package uri finds the parts of a URL. It decodes and checks nothing.
package uri

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

var authorityEnd = word.NewSet("/?#")

// Tail returns what follows the origin of target, an absolute URL or a path
// that starts with '/': path, query and fragment as written, or "/" if there is
// nothing. It returns "" for any other target. It reads only the origin.
func Tail(target string) string {
	if target != "" && target[0] == '/' {
		return target
	}
	return urlTail(target)
}

func urlTail(url string) string {
	start := authorityStart(url)
	end := start + authorityEnd.Index(url[start:])
	switch {
	case start == 0 || start == end:
		return ""
	case end == len(url):
		return "/"
	}
	return url[end:]
}

// Split cuts scheme://authority/path?query#fragment after the scheme and after
// the authority. The authority is empty if url is not of that form.
func Split(url string) (scheme, authority, tail string) {
	start := authorityStart(url)
	if start == 0 {
		return "", "", ""
	}
	end := start + authorityEnd.Index(url[start:])
	return url[:start-len("://")], url[start:end], url[end:]
}

// authorityStart returns the length of the scheme:// that starts url, or 0.
func authorityStart(url string) int {
	if len(url) >= len("https://") && url[:len("https://")] == "https://" {
		return len("https://")
	}
	return anyAuthorityStart(url)
}

// anyAuthorityStart is authorityStart for any scheme of RFC 3986 section 3.1.
func anyAuthorityStart(url string) int {
	for i := range len(url) {
		switch c := url[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
		case i == 0:
			return 0
		case strings.HasPrefix(url[i:], "://"):
			return i + len("://")
		case (c < '0' || c > '9') && c != '+' && c != '-' && c != '.':
			return 0
		}
	}
	return 0
}
