package compile

import (
	"strings"

	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A key is a pattern on its way down the states. It has to match code[pos:action]
// before it comes to its next action.
type key struct{ pos, action int32 }

func (k key) len() int { return int(k.action - k.pos) }

// addRule stores a rule and makes its key, which starts after the '/' that starts every path.
func (b *builder) addRule(text string, r *syntax.Rule) {
	var p pattern.Pattern
	d := b.layout.Dialect
	start, value := len(b.code), text[r.Pattern:r.End]
	b.code = append(b.code, text[r.Start:r.End]...)
	end := len(b.code)
	pos := end - len(value)
	if b.code = p.Parse(b.code, value, d); len(b.code) > end {
		pos = end
		b.endPattern(&p)
	}
	b.code = program.AppendAccept(b.code, start, end, int(r.Line), pattern.Strength(p.Specificity, r.Allow))
	b.addKey(&p, pos)
	if d == syntax.Google && r.Allow {
		if dir, ok := p.Directory(); ok {
			pos, b.code = len(b.code), append(b.code, dir.Text...)
			b.endPattern(&dir)
			b.code = program.AppendAccept(b.code, start, end, int(r.Line), pattern.Strength(dir.Specificity, true))
			b.addKey(&dir, pos)
		}
	}
}

// endPattern finishes a pattern whose Text has been written apart from its line.
func (b *builder) endPattern(p *pattern.Pattern) {
	if p.Anchored {
		b.code = append(b.code, program.AcceptAtEnd)
	} else if strings.HasSuffix(p.Text, "$") {
		b.code = append(b.code, program.Star) // which keeps the '$' literal
	}
}

// addKey adds the key for p, which stands at pos in the code. If p does not start with '/', its length is -1.
func (b *builder) addKey(p *pattern.Pattern, pos int) {
	if p.Prefix > 0 && p.Text[0] != '/' || p.Text == "" && p.Anchored {
		return // it matches nothing
	}
	k, runBytes := key{int32(pos + 1), int32(pos + p.Prefix)}, len(p.Text)-p.Prefix-p.Stars
	if b.longest = max(b.longest, len(p.Text)); runBytes == 0 && k.len() > 0 {
		b.keys = append(b.keys, k)
		b.layout.Head.Exclude(p.Text[1])
	} else if b.special = append(b.special, k); runBytes > 0 {
		b.runs.Add(p.Stars, runBytes)
	}
}

// nextRun returns the key that follows k, whose action is a loop.
func (b *builder) nextRun(k key) key {
	pos, _ := b.view().PastStars(int(k.action))
	return key{int32(pos), int32(pos + len(b.view().Literal(pos)))}
}
