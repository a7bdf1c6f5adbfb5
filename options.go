package robotsvm

import (
	"errors"
	"fmt"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A Dialect decides how a file is read and how its rules are ranked.
type Dialect = syntax.Dialect

const (
	// Standard, the default, is RFC 9309, forgiving the slips that site owners really make.
	Standard = syntax.Standard
	// Exact matches as Standard does, but ignores what is not well formed.
	Exact = syntax.Exact
	// Google answers as Google's open-source parser does.
	Google = syntax.Google
)

// DefaultMaxSize is the size in bytes of the largest file that is read, unless
// [WithMaxSize] says otherwise.
const DefaultMaxSize = 4 << 20

// MaxSize is the most that [WithMaxSize] can raise the limit to.
const MaxSize = compile.MaxSize

var (
	// ErrTooLarge is wrapped by the error for a file past the size limit.
	ErrTooLarge = errors.New("robots.txt is too large")
	// ErrToken is wrapped by the error for a crawler name that is no product token.
	ErrToken = errors.New("invalid product token")
)

// An Option changes how [Compile] or [Parse] reads a file.
type Option func(config) config // by value, which keeps the config off the heap

// WithDialect selects the dialect. The default is [Standard].
func WithDialect(d Dialect) Option {
	return func(c config) config { c.dialect = d; return c }
}

// WithMaxSize sets the size limit to n bytes, or to [MaxSize] if that is less.
func WithMaxSize(n int) Option {
	return func(c config) config { c.maxSize = min(n, MaxSize); return c }
}

// WithFallback gives tokens to try, in order, if no group names the crawler's
// own: "Googlebot" for "Googlebot-Image", say. The * groups come after them all.
func WithFallback(tokens ...string) Option {
	return func(c config) config { c.fallbacks = tokens; return c }
}

type config struct {
	dialect   Dialect
	maxSize   int
	fallbacks []string
}

func newConfig(opts []Option) config {
	c := config{maxSize: DefaultMaxSize}
	for _, opt := range opts {
		c = opt(c)
	}
	return c
}

func (c config) checkFile(body []byte) error {
	if c.dialect > Google {
		return fmt.Errorf("unknown dialect %d: use Standard, Exact or Google", c.dialect)
	}
	if len(body) > c.maxSize {
		return fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, c.maxSize)
	}
	return nil
}

func checkTokens(token string, fallbacks []string) error {
	for i := 0; syntax.IsToken(token); i++ {
		if i == len(fallbacks) {
			return nil
		}
		token = fallbacks[i]
	}
	return fmt.Errorf(`%w %.80q: pass the crawler's name alone, such as "ExampleBot" (letters, digits, '_', '.' and '-'), not a whole User-Agent header`, ErrToken, token)
}
