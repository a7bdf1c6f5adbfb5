package compile

import (
	"cmp"
	"strings"

	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/normalize"
)

// A key is a pattern in normal form on its way down the tree. What is left of it
// is code[pos:end], which does not end in a star.
type key struct {
	rank     Rank
	pos, end int32
	stop     int32 // the next star, or end
	next     keyID // in the list that the key is on
	anchored bool
}

// A keyID indexes builder.keys, and stands for the list that starts there. Zero is the empty list.
type keyID int32

var (
	notPlain      = word.NewSet("%*")
	percentOrLead = word.NewSet("%" + string(normalize.Lead))
	star          = word.NewSet("*")
)

// addRules stores the lines of rules, and makes a key for each pattern.
func (b *builder) addRules(text string, rules []syntax.Rule, d syntax.Dialect) {
	for i := range rules {
		r := &rules[i]
		lineAt := len(b.code)
		b.code = appendLine(b.code, int(r.Line), text[r.Start:r.End])
		allow, pattern := r.Allow, text[r.Pattern:r.End]
		if d == syntax.Google {
			b.addGoogle(pattern, allow, lineAt)
			continue
		}
		pos := len(b.code) - len(pattern)
		pattern, anchored := strings.CutSuffix(pattern, "$")
		end := pos + len(pattern)
		stop := notPlain.Index(pattern)
		if stop == len(pattern) {
			b.addKey(pos, end, end, anchored, newRank(len(pattern), allow, lineAt))
			continue
		}
		specificity := len(pattern) - strings.Count(pattern[stop:], string(normalize.Star))
		if strings.IndexByte(pattern[stop:], '%') >= 0 {
			pos = len(b.code)
			b.code, specificity = normalize.AppendPattern(b.code, pattern)
			end = len(b.code)
			b.escapes = b.escapes || percentOrLead.Index(b.view()[pos:]) < end-pos
		}
		b.addWildKey(pos, end, anchored, newRank(specificity, allow, lineAt))
	}
}

// addGoogle makes the keys of a pattern whose line was just stored.
func (b *builder) addGoogle(pattern string, allow bool, lineAt int) {
	pos := len(b.code)
	b.code = normalize.AppendGooglePattern(b.code, pattern)
	if b.view()[pos:] == pattern {
		b.code, pos = b.code[:pos], pos-len(pattern)
	}
	pattern = b.view()[pos:]
	body, anchored := strings.CutSuffix(pattern, "$")
	b.addWildKey(pos, pos+len(body), anchored, newRank(cmp.Or(len(pattern), emptyPattern), allow, lineAt))

	// To allow a directory's index page is to allow the directory itself.
	if slash := strings.LastIndexByte(pattern, '/'); allow && slash >= 0 && strings.HasPrefix(pattern[slash:], "/index.htm") {
		b.addWildKey(pos, pos+slash+1, true, newRank(slash+len("/$"), allow, lineAt))
	}
}

// addWildKey adds the key code[pos:end], which may hold stars. Final ones are
// dropped, and the anchor with them: neither changes what matches.
func (b *builder) addWildKey(pos, end int, anchored bool, rank Rank) {
	for end > pos && b.code[end-1] == normalize.Star {
		end--
		anchored = false
	}
	b.addKey(pos, b.nextStar(pos, end), end, anchored, rank)
}

func (b *builder) addKey(pos, stop, end int, anchored bool, rank Rank) {
	b.keys = append(b.keys, key{})
	k := &b.keys[len(b.keys)-1] // filled in place: copying a literal stalls on its narrow stores
	k.rank, k.anchored, k.next = rank, anchored, keyID(len(b.keys)-2)
	k.pos, k.stop, k.end = int32(pos), int32(stop), int32(end)
}

// nextStar returns the offset of the first star in code[pos:end], or end.
func (b *builder) nextStar(pos, end int) int {
	return pos + star.Index(b.view()[pos:end])
}
