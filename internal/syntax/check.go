package syntax

import (
	"errors"
	"fmt"
)

// CrawlerLimit is the bytes of a file that RFC 9309 section 2.5 requires crawlers to read.
const CrawlerLimit = 500 << 10

// The errors that package robotsvm exports.
var (
	ErrTooLarge = errors.New("robots.txt is too large")
	ErrToken    = errors.New("invalid product token")
)

// CheckFile returns an error unless d is a dialect and body has at most limit bytes.
func CheckFile(body []byte, d Dialect, limit int) error {
	if d > Google {
		return fmt.Errorf("unknown dialect %d: use Standard, Exact or Google", d)
	}
	if len(body) > limit {
		return fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
	}
	return nil
}

// CheckTokens returns an error unless token and all fallbacks are product tokens.
func CheckTokens(token string, fallbacks []string) error {
	for i := 0; isToken(token); i++ {
		if i == len(fallbacks) {
			return nil
		}
		token = fallbacks[i]
	}
	return fmt.Errorf(`%w %.80q: pass the crawler's name alone, such as "ExampleBot" (letters, digits, '_', '.' and '-'), not a whole User-Agent header`, ErrToken, token)
}
