package normalize

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

var (
	googlePathStart = word.NewSet("/?;")
	googlePathEnd   = word.NewSet("#\x00")
)

// googleTail returns the path that Google's parser takes from target. If it does
// not start with '/', one is to be put before it. Nothing else is normalized.
func googleTail(target string) string {
	target = strings.TrimPrefix(target, "//")
	start := googlePathStart.Index(target)
	if start > 0 && strings.HasPrefix(target[start-1:], "://") {
		start += len("//")
		start += googlePathStart.Index(target[start:])
	}
	if start == len(target) || strings.IndexByte(target[:start], '#') >= 0 {
		return "/"
	}
	tail := target[start:]
	return tail[:googlePathEnd.Index(tail)]
}
