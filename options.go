package robotsvm

import (
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A Dialect decides how a file is read and how its rules are ranked. Its methods
// String, MarshalText and UnmarshalText use the names standard, exact and google.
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
const MaxSize = program.MaxSize

var (
	// ErrTooLarge is wrapped by the error for a file past the size limit.
	ErrTooLarge = syntax.ErrTooLarge
	// ErrToken is wrapped by the error for a crawler name that is no product token.
	ErrToken = syntax.ErrToken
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
