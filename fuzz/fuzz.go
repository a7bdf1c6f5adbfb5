package fuzz

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/bench/peer"
	"github.com/robotsvm/robotsvm/fuzz/internal/witness"
	"github.com/robotsvm/robotsvm/oracle"
)

// A Matcher says whether a file lets the crawler with a product token fetch a path, which
// may have a query. For an engine in another process, use [peer.Engine.Allowed].
type Matcher func(robots []byte, token, path string) (allowed bool, err error)

// A Case is one question for a Matcher.
type Case struct {
	Robots string
	Token  string
	Path   string // starts with '/', has no fragment, and is printable UTF-8 without spaces
}

// NewCase makes a Case of any path: it drops the fragment, and escapes what is not printable.
func NewCase(robots, token, path string) Case {
	path, _, _ = strings.Cut(strings.TrimPrefix(path, "/"), "#")
	return Case{robots, token, "/" + escape(path, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) || r == utf8.RuneError })}
}

// escape writes the characters of text for which must holds as %HH.
func escape(text string, must func(rune) bool) string {
	var b []byte
	for text != "" {
		r, n := utf8.DecodeRuneInString(text)
		for _, c := range []byte(text[:n]) {
			if must(r) {
				b = fmt.Appendf(b, "%%%02X", c)
			} else {
				b = append(b, c)
			}
		}
		text = text[n:]
	}
	return string(b)
}

// Seed gives a *testing.F inputs to start from, which plain go test also runs.
func Seed(f interface{ Add(args ...any) }) {
	for i := range 200 {
		seed(f, string([]byte{byte(i)}))
	}
}

// seed adds seeds, unless the campaign wants to see what the fuzzer finds from nothing.
func seed(f interface{ Add(args ...any) }, seeds ...string) {
	if os.Getenv("ROBOTSVM_FUZZ_UNSEEDED") == "" {
		for _, s := range seeds {
			f.Add([]byte(s))
		}
	}
}

// T is the part of a *testing.T that Check uses.
type T interface {
	Helper()
	Fatal(args ...any)
}

// Check puts the cases of data to m. It ends the test with a minimized [Finding] if m
// crashes, or departs from RFC 9309 in a way whose [Kind] is not among the known names.
func Check(t T, data []byte, m Matcher, known ...string) {
	t.Helper()
	for _, c := range Cases(data) {
		f := Compare(c, m)
		if f == nil || f.Kind.Section == "" && f.Fault() == nil {
			continue
		}
		if f.Minimize(m, witness.Budget); f.Fault() != nil || !slices.Contains(known, f.Kind.Name) {
			t.Fatal("the matcher and the oracle differ: " + f.Kind.String() + "\n" + f.String())
		}
	}
}

// A Finding is a case on which a matcher does not give the oracle's verdict in the standard dialect.
type Finding struct {
	Case
	Want oracle.Result
	Err  error // nil if the matcher gave the opposite verdict
	Kind Kind  // the first that the case has the marks of; only after Minimize is that the cause
}

// Compare returns nil if m gives the oracle's verdict. A panic in m is a finding.
func Compare(c Case, m Matcher) *Finding {
	f := &Finding{Case: c, Want: oracle.Decide(oracle.Standard, []byte(c.Robots), c.Path, c.Token)}
	allowed, err := ask(m, c)
	if err == nil && allowed == f.Want.Allowed {
		return nil
	}
	f.Err, f.Kind = err, classify(c, f.Want)
	return f
}

func ask(m Matcher, c Case) (allowed bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", peer.ErrCrashed, cause)
		}
	}()
	return m([]byte(c.Robots), c.Token, c.Path)
}

// Fault returns [peer.ErrCrashed], [peer.ErrHung] or [peer.ErrRubbish], which no input excuses.
// It returns nil if the matcher gave a verdict, or refused the case with any other error.
func (f *Finding) Fault() error {
	for _, fault := range []error{peer.ErrCrashed, peer.ErrHung, peer.ErrRubbish} {
		if errors.Is(f.Err, fault) {
			return fault
		}
	}
	return nil
}

// String gives the file, the token, the URL and both answers, on several lines.
func (f *Finding) String() string {
	verdicts := map[bool]string{true: "allowed", false: "disallowed"}
	got, want := verdicts[!f.Want.Allowed], verdicts[f.Want.Allowed]
	if f.Err != nil {
		if got = f.Err.Error(); strings.ContainsFunc(got, func(r rune) bool { return !unicode.IsPrint(r) }) {
			got = witness.Quote(got)
		}
	}
	if line := f.Want.Winner().Line; line != 0 {
		want += fmt.Sprint(" by line ", line)
	}
	return witness.Format(f.Robots, "token", f.Token, "URL", witness.Quote(peer.Origin+f.Path), "engine", got, "oracle", want)
}
