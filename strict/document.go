package strict

import (
	"fmt"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

var grammars = map[syntax.Kind]grammar{
	syntax.UserAgent: agentFaults, syntax.Allow: patternFaults, syntax.Disallow: patternFaults, syntax.Sitemap: sitemapFaults,
}

// document checks a file. It stops after the line that passes a limit on the
// whole, so that a huge file is refused quickly and with few faults.
func (c *checker) document(document []byte) {
	text := syntax.Decode(document, syntax.Exact)
	wasDecoded := !utf8.Valid(document) && utf8.ValidString(text)
	fits := fit(text, c.limits.Document)

	checked := 0 // bytes of text
	for number := 1; checked < len(text) && checked <= fits; number++ {
		line, rest := lines.Cut(text[checked:])
		at := place{InputDocument, number, 1}
		if number > c.limits.Lines {
			c.overLimit(at, "the document", c.limits.Lines, "lines", "Lines")
			break
		}
		if end := len(text) - len(rest); end > fits {
			c.overLimit(at.after(line[:min(fits-checked, len(line))]), "the document", c.limits.Document, units, "Document")
		}
		characterFaults(line, wasDecoded, c.reporter(at, line))
		checked = len(text) - len(rest)
	}
	c.records(text[:checked])
	c.sortFrom(0)
}

func (c *checker) records(text string) {
	var position syntax.Position
	for r := range syntax.Records(text, syntax.Exact) {
		at, group := place{InputDocument, r.Line, syntax.Column(text, r.Offset)}, position.Group
		if position.Advance(r.Kind); position.Group > group && group == c.limits.Groups {
			c.overLimit(at, "the document", c.limits.Groups, "groups", "Groups")
		}
		if r.Kind.IsRule() && position.Group == 0 {
			c.refuse(at, "a rule above the first group", "put a User-agent line before it")
		}
		switch g := grammars[r.Kind]; {
		case g != nil:
			c.checkGrammar(place{InputDocument, r.Line, syntax.Column(text, r.ValueOffset())}, r.Value(), g)
		case r.Kind == syntax.Malformed:
			c.refuse(at, "the line has no key and colon", mendFor(r.Text, "write it as key: value, or start it with # to make it a comment"))
		default:
			c.refuse(at, fmt.Sprintf("%.40q is not User-agent, Allow, Disallow or Sitemap", r.Key()),
				mendFor(r.Text, "remove the line, or test without strict mode"))
		}
	}
}

// mendFor spells out what the standard dialect takes line to mean, if that is a
// record which the tester accepts, and otherwise returns the general mend.
func mendFor(line, general string) string {
	for r := range syntax.Records(line, syntax.Standard) {
		if grammars[r.Kind] != nil {
			return fmt.Sprintf("start the line with %q", r.Kind.Key()+":")
		}
	}
	return general
}
