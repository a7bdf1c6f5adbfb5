// Package compile turns what a robots.txt file tells one crawler into a Program,
// a byte-level NFA that package vm matches against URLs. Time and memory are
// linear in the file.
//
// Package robotsvm joins the two, and is what a crawler needs.
package compile

import (
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/normalize"
)

// A Program is the rules that bind one crawler. It is opaque and immutable, may
// be copied, and is safe for any number of goroutines. Its String method prints
// it, one state a line. The zero Program is that of an empty file.
type Program = program.Program

// Compile returns the program that the robots.txt file in body gives the crawler
// with the given product token. If no group names it, fallbacks are tried in
// order. It does not retain body.
//
// The errors are an unknown dialect, robotsvm.ErrToken, and robotsvm.ErrTooLarge
// for a file over 64 MiB. With an error, the Program allows only /robots.txt.
func Compile(body []byte, d normalize.Dialect, token string, fallbacks ...string) (p Program, err error) {
	if err = syntax.CheckFile(body, d, program.MaxSize); err == nil {
		err = syntax.CheckTokens(token, fallbacks)
	}
	if err != nil {
		return program.Without(pattern.Refused), err
	}
	b := newBuilder(len(body), d, token, fallbacks)
	for b.reader.Reset(body, &b.selection); b.reader.Next(&b.selection); {
		if b.selection.InGroup() {
			if b.takeRules(b.reader.Text()); canStoreUsual && d != syntax.Google {
				b.addUsual()
			}
		}
	}
	b.finish(program.Open(&p), len(b.reader.Text()))
	return p, nil
}

// A File is a robots.txt file that has been read once, to be compiled for many
// crawlers. It is opaque and immutable. The zero File is empty.
type File = syntax.File

// Parse is the first half of Compile. With an error, the File disallows everything.
func Parse(body []byte, d normalize.Dialect) (File, error) {
	if err := syntax.CheckFile(body, d, program.MaxSize); err != nil {
		return syntax.Parse([]byte("User-agent: *\nDisallow: /"), syntax.Standard), err
	}
	return syntax.Parse(body, d), nil
}

// For is the second half of Compile. The Program does not keep f alive.
func For(f File, token string, fallbacks ...string) (p Program, err error) {
	if err := syntax.CheckTokens(token, fallbacks); err != nil {
		return program.Without(pattern.Refused), err
	}
	d, text, records := syntax.Open(f)
	b := newBuilder(len(text), d, token, fallbacks)
	for i := range records {
		b.selection.Add(&records[i])
	}
	b.takeRules(text)
	b.finish(program.Open(&p), len(text))
	return p, nil
}
