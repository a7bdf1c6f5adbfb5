package overlay

import (
	"bytes"
	"strings"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/normalize"
	"github.com/robotsvm/robotsvm/vm"
)

// Origin starts each URL that is tried. Google would read a bare //a/b as a host and a path.
const Origin = "https://example.com"

// A Side is the rules that bind one crawler, in one dialect.
type Side struct {
	Shapes []Shape // that of no rule, and then in the order of the file
	// Ignore, if not nil, tells the lines whose differences are of no interest. Once true of a line, it stays so.
	Ignore func(line int) bool

	program compile.Program
	dialect syntax.Dialect
	held    octets // by its patterns
	budget  *Budget
}

// A Shape is some of the paths that a rule matches, and nearly always all. Line 0 is no
// rule, which matches every path and allows it.
type Shape struct {
	// Glob matches whole paths. It is spelt as a URL is, starts with '/', and has no two stars together.
	Glob string
	Line int
	// Best is the best rule that matches all of Glob. If it is on another line, this shape never wins.
	Best Outcome

	rank   pattern.Rank
	allows bool
}

// An Outcome is a verdict, with the rule that gave it or line 0.
type Outcome struct {
	Allowed           bool
	Line, Specificity int
	Text              string
}

func (o Outcome) rank() pattern.Rank {
	if o.Line == 0 {
		return pattern.NoRule
	}
	return pattern.NewRank(o.Specificity, o.Allowed, o.Line)
}

// A Spelling says which URLs a search tries.
type Spelling bool

const (
	// Normal is one spelling for each path that the dialect can tell from others. Two
	// sides in one dialect are then compared on all URLs.
	Normal Spelling = false
	// AsWritten is the URLs that spell each rule as its owner did, with blanks escaped. It is for sides in
	// different dialects, since those differ on any rule at all: /%61 is /a in only one.
	AsWritten Spelling = true
)

// EscapeBlanks escapes the characters that no client sends raw.
var EscapeBlanks = strings.NewReplacer(" ", "%20", "\t", "%09").Replace

// Compile returns a Side for e that can only Decide.
func Compile(e *syntax.Excerpt, budget *Budget) *Side {
	s := &Side{budget: budget}
	s.dialect, _, _ = syntax.Open(e.File)
	s.program, _ = compile.For(e.File, e.Token) // which is a token
	budget.Spend(e.Len())
	return s
}

// NewSide returns the Side for e.
func NewSide(e *syntax.Excerpt, spelling Spelling, budget *Budget) *Side {
	s := Compile(e, budget)
	s.Shapes = append(make([]Shape, 0, 1+len(e.Rules)), Shape{Glob: "/*", Best: Outcome{Allowed: true}, allows: true})
	for _, r := range e.Rules {
		var p pattern.Pattern
		p.Parse(nil, e.Value(r), s.dialect)
		s.held.add(p.Text)
		self := Outcome{Allowed: r.Allow || p.Specificity < 0, Line: int(r.Line), Specificity: max(p.Specificity, 0)}
		if dir, ok := p.Directory(); ok && r.Allow && s.dialect == syntax.Google {
			s.add(dir.Text, true, Outcome{Allowed: true, Line: self.Line, Specificity: dir.Specificity})
		}
		if spelling == AsWritten {
			p.Parse(nil, EscapeBlanks(e.Value(r)), syntax.Google)
			s.add(p.Text, p.Anchored, self)
		} else {
			s.add(normalize.Format(p.Text, s.dialect), p.Anchored, self)
		}
	}
	budget.Spend(stepsPerShape * len(s.Shapes))
	if z, ok := s.held.stranger(); ok {
		var url []byte
		for i := 0; i < len(s.Shapes) && !budget.Spent(); i++ {
			url = appendSample(url[:0], s.Shapes[i].Glob, z)
			s.Shapes[i].Best = s.Decide(word.String(url))
		}
	}
	return s
}

// add adds the shapes of a pattern. Until the engine says otherwise, each is taken to win.
func (s *Side) add(text string, anchored bool, self Outcome) {
	if !anchored {
		text += "*"
	}
	for strings.Contains(text, "**") {
		text = strings.ReplaceAll(text, "**", "*")
	}
	// A leading star takes in the slash that starts a path, or else is empty.
	globs := []string{text}
	if atStar(text) {
		globs = []string{"/" + text, text[1:]}
	}
	for _, glob := range globs {
		if strings.HasPrefix(glob, "/") {
			s.Shapes = append(s.Shapes, Shape{glob, self.Line, self, self.rank(), self.Allowed})
		}
	}
}

func (s *Side) ignores(line int) bool { return s.Ignore != nil && s.Ignore(line) }

// Decide asks the engine. It does not retain url.
func (s *Side) Decide(url string) (o Outcome) {
	runs := program.Open(&s.program).Runs
	work := runs.Work()
	v := vm.Match(&s.program, url)
	s.budget.Spend(stepsPerMatch + stepsPerOctet*(len(url)-len(Origin)) + int(runs.Work()-work))
	o.Allowed = v.Allowed()
	o.Line, o.Specificity, o.Text = v.Winner()
	return o
}

// appendSample appends the URL that has the stranger z for each star of glob. A rule that
// matches it matches all that glob does.
func appendSample(dst []byte, glob string, z byte) []byte {
	dst = append(append(dst, Origin...), glob...)
	for rest := dst; ; {
		i := bytes.IndexByte(rest, octet.Star)
		if i < 0 {
			return dst
		}
		rest[i], rest = z, rest[i+1:]
	}
}

// octets is a set of bytes.
type octets [256]bool

func (set *octets) add(text string) {
	for i := range len(text) {
		set[text[i]] = true
	}
}

// stranger returns a byte that is not in the set, and that stands for itself in a URL,
// whatever comes before it.
func (set *octets) stranger() (z byte, ok bool) {
	for z = 0xFF; z > 0; z-- {
		if !set[z] && (z >= 0x7F || z < ' ') {
			return z, true
		}
	}
	return 0, false
}
