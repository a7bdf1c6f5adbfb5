package compile

import (
	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A key is a pattern in normal form on its way down the tree. What is left of it
// is code[pos:end], which does not end in a star.
type key struct {
	rank     pattern.Rank
	pos, end int32
	stop     int32 // the next star, or end
	next     keyID // in the list that the key is on
	anchored bool
}

// A keyID indexes builder.keys, and stands for the list that starts there. Zero is the empty list.
type keyID int32

var percentOrLead = word.NewSet("%" + string(octet.Lead))

// addRules stores the lines of rules, and makes a key for each pattern.
func (b *builder) addRules(text string, rules []syntax.Rule, d syntax.Dialect) {
	var p pattern.Pattern
	code := b.code
	for i := range rules {
		r := &rules[i]
		lineAt, value := len(code), text[r.Pattern:r.End]
		code = program.AppendLine(code, int(r.Line), text[r.Start:r.End])
		lineEnd := len(code)
		pos := lineEnd - len(value)
		if code = p.Parse(code, value, d); len(code) > lineEnd {
			pos = lineEnd
			b.escapes = b.escapes || percentOrLead.Index(p.Text) < len(p.Text)
		}
		dropFinalStars(&p)
		b.addKey(&p, pos, pattern.NewRank(p.Specificity, r.Allow, lineAt))
		if d == syntax.Google && r.Allow {
			if dir, ok := p.Directory(); ok {
				b.addKey(&dir, pos, pattern.NewRank(dir.Specificity, true, lineAt))
			}
		}
	}
	b.code = code
}

// dropFinalStars drops the anchor with them: neither changes what p matches.
func dropFinalStars(p *pattern.Pattern) {
	for len(p.Text) > p.Prefix && p.Text[len(p.Text)-1] == octet.Star {
		p.Text, p.Anchored = p.Text[:len(p.Text)-1], false
	}
}

// addKey adds the key for p, whose text stands at pos in the code.
func (b *builder) addKey(p *pattern.Pattern, pos int, rank pattern.Rank) {
	b.keys = append(b.keys, key{})
	k := &b.keys[len(b.keys)-1] // filled in place: copying a literal stalls on its narrow stores
	k.rank, k.anchored, k.next = rank, p.Anchored, keyID(len(b.keys)-2)
	k.pos, k.stop, k.end = int32(pos), int32(pos+p.Prefix), int32(pos+len(p.Text))
}
