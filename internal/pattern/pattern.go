// Package pattern says what the value of an Allow or Disallow line means: the
// text that it matches, how it ranks, and what can be wrong with it. The compiler
// and the tools that reason about rules all learn that here.
package pattern

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A Pattern is a rule's value as it is compared with paths.
type Pattern struct {
	Text        string // in normal form, with octet.Star for a wildcard, and without a final '$'
	Prefix      int    // the length of Text before its first wildcard
	Stars       int    // the number of wildcards
	Specificity int    // as NewRank takes it
	Anchored    bool   // it had a final '$'
}

var (
	percentOrStar = word.NewSet("%*")
	star          = word.NewSet("*")
)

// Parse sets p to the pattern that value stands for in d. If that has an escape
// to decode or encode, Parse appends Text to buf, and it is valid for as long as
// those bytes are left alone. Otherwise Text is the start of value.
func (p *Pattern) Parse(buf []byte, value string, d syntax.Dialect) []byte {
	p.Text, p.Anchored = strings.CutSuffix(value, "$")
	if d == syntax.Google {
		return p.parseGoogle(buf)
	}
	p.Prefix, p.Stars, p.Specificity = percentOrStar.Index(p.Text), 0, len(p.Text)
	if p.Prefix == len(p.Text) {
		return buf
	}
	if strings.IndexByte(p.Text[p.Prefix:], '%') >= 0 {
		start := len(buf)
		buf = octet.AppendPattern(buf, p.Text)
		p.Text = word.String(buf[start:])
		p.Prefix, p.Specificity = NextStar(p.Text), len(p.Text)-strings.Count(p.Text, string(octet.Lead))
	}
	p.Stars = strings.Count(p.Text[p.Prefix:], string(octet.Star))
	p.Specificity -= p.Stars
	return buf
}

// parseGoogle writes escapes in upper case, and escapes each byte outside ASCII.
// Every byte of the result counts, stars and anchor included.
func (p *Pattern) parseGoogle(buf []byte) []byte {
	start, text := len(buf), p.Text
	for i := 0; i < len(text); i++ {
		if c, ok := octet.Unescape(text[i:]); ok {
			buf = octet.AppendEscape(buf, c)
			i += 2
		} else if c := text[i]; c >= 0x80 {
			buf = octet.AppendEscape(buf, c)
		} else {
			buf = append(buf, c)
		}
	}
	if escaped := word.String(buf[start:]); escaped != text {
		p.Text = escaped
	} else {
		buf = buf[:start]
	}
	p.Prefix, p.Specificity = NextStar(p.Text), len(p.Text)
	p.Stars = strings.Count(p.Text[p.Prefix:], string(octet.Star))
	if p.Anchored {
		p.Specificity++
	} else if text == "" {
		p.Specificity = empty
	}
	return buf
}

// NextStar returns the index of the first wildcard in a pattern's Text, or its length.
func NextStar(text string) int { return star.Index(text) }

// Directory returns the second pattern that an Allow line with p stands for in
// the google dialect, if it has one: to allow a directory's index page is to
// allow the directory itself. Its Text starts that of p.
func (p *Pattern) Directory() (dir Pattern, ok bool) {
	slash := strings.LastIndexByte(p.Text, '/')
	if slash < 0 || !strings.HasPrefix(p.Text[slash:], "/index.htm") {
		return Pattern{}, false
	}
	text := p.Text[:slash+1]
	return Pattern{Text: text, Prefix: min(p.Prefix, len(text)), Stars: strings.Count(text, string(octet.Star)),
		Specificity: len(text) + len("$"), Anchored: true}, true
}
