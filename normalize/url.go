package normalize

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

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
	_, authority, tail := Split(url)
	switch {
	case authority == "":
		return ""
	case tail == "":
		return "/"
	}
	return tail
}

// Split cuts scheme://authority/path?query#fragment after the scheme and after
// the authority. The authority is empty if url is not of that form.
func Split(url string) (scheme, authority, tail string) {
	n := len("https")
	if len(url) < word.Size || word.Load(url, 0) != word.Load("https://", 0) {
		if n = schemeLen(url); n == 0 || !strings.HasPrefix(url[n:], "://") {
			return "", "", ""
		}
	}
	rest := url[n+len("://"):]
	end := word.IndexAny(rest, '/', '?', '#')
	return url[:n], rest[:end], rest[end:]
}

// schemeLen returns the length of the scheme (RFC 3986 section 3.1) that starts s.
func schemeLen(s string) int {
	for i := range len(s) {
		switch c := s[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
		case i > 0 && ('0' <= c && c <= '9' || c == '+' || c == '-' || c == '.'):
		default:
			return i
		}
	}
	return len(s)
}

// GoogleTail returns the path that Google's parser takes from target. If it does
// not start with '/', one is to be put before it. Nothing else is normalized.
func GoogleTail(target string) string {
	target = strings.TrimPrefix(target, "//")
	start := word.IndexAny(target, '/', '?', ';')
	if start > 0 && strings.HasPrefix(target[start-1:], "://") {
		start += len("//")
		start += word.IndexAny(target[start:], '/', '?', ';')
	}
	if start == len(target) || strings.IndexByte(target[:start], '#') >= 0 {
		return "/"
	}
	tail := target[start:]
	return tail[:word.IndexAny(tail, '#', 0, 0)]
}
