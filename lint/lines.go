package lint

// This file checks how each line is put together. The first such fault in a line is its only
// finding, since all else about it may follow from that.

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/internal/word"
)

func (l *linter) checkLines() {
	var at syntax.Position
	for i := range l.records {
		r, last := &l.records[i], &syntax.Record{}
		if at.Advance(r.Kind); i > 0 {
			last = &l.records[i-1]
		}
		if i+1 < len(l.records) && r.Value() == "" && strayKind(r, &l.records[i+1]) != syntax.Malformed {
			continue // the next line has the finding
		}
		if !l.checkJoined(r) && !l.checkInvisible(r) && !l.checkStray(last, r) && !l.checkKey(r) {
			l.checkValue(r, at.Group > 0)
		}
		if r.Kind.IsRule() && last.Kind != syntax.UserAgent && at.Group > 0 {
			l.checkComment(last, r, l.groups[at.Group-1])
		}
	}
}

func isKnown(r *syntax.Record) bool {
	return r.Kind != syntax.Malformed && (r.Kind != syntax.Other || syntax.UsageKey(r.Key()) != "")
}

func hasBlank(value string) bool { return strings.ContainsAny(value, " \t") }

// read returns the record on a line, which is Malformed if there is none.
func read(line string) (r syntax.Record) {
	for r = range syntax.Records(line, syntax.Standard) {
		break
	}
	return r
}

var (
	// innerKey matches a key with the start of its value, which a path such as /wiki/Sitemap:A lacks.
	innerKey = regexp.MustCompile(`(?i)(user-?agent\s*:\s*[\w*]|(dis)?allow\s*:(\s|[/*]|$)|sitemap\s*:\s*https?:|crawl-delay\s*:\s*[\d.]|content-(signal|usage)\s*:\s)`)
	// separator matches what stands for a line end where it was lost.
	separator = regexp.MustCompile(`(?i)(\\[rn]|</?[a-z]+ ?/?>|[,;|]\s|[\s\x{85}\pZ])+$`)
	// lead matches what a web page or a list puts before a record.
	lead = regexp.MustCompile(`^(<[^<>!]*>|[-•>?"'“‘\x60\s\x{FFFD}]|\d+[.):]?\s)+$`)
)

// checkJoined finds a key that does not start its line.
func (l *linter) checkJoined(r *syntax.Record) bool {
	from := r.ValueOffset() - r.Offset
	if !isKnown(r) {
		from = 0
	}
	if strings.IndexByte(r.Text[from:], ':') < 0 || r.Kind == syntax.Sitemap && strings.Count(r.Value(), ":") == 1 {
		return false
	}
	found := innerKey.FindAllStringIndex(r.Text[from:], maxPerCode)
	if found == nil || r.Kind.IsRule() && found[0][0] == 0 && read(r.Value()).Kind.IsRule() { // checkPattern takes a key that is written twice
		return false
	}
	var parts []string
	start := 0
	for _, key := range append(found, []int{len(r.Text) - from}) {
		parts, start = append(parts, separator.ReplaceAllString(r.Text[start:from+key[0]], "")), from+key[0]
	}
	at := spot{r.Line, r.Offset + from + found[0][0]}
	switch first := read(parts[0]); {
	case isKnown(&first) || first.Kind == syntax.Other && extensions.MatchString(first.Key()):
		l.rewrite(r, at, "joined-records", parts, "two records share this line, so %.60q is lost", parts[1])
	case lead.MatchString(r.Text[:found[0][0]]):
		parts[len(parts)-1] = strings.TrimRight(parts[len(parts)-1], "\"'”’`")
		l.rewrite(r, keyOf(r), "joined-records", parts[1:], "%.40q stands before the key, so the line is ignored", r.Text[:found[0][0]])
	default:
		return false
	}
	return true
}

// twiceEncodedMark is a UTF-8 byte order mark that was read as Latin-1 and saved again.
const twiceEncodedMark = "ï»¿"

// content returns where the line of r starts, and where its comment does or it ends.
func (l *linter) content(r *syntax.Record) (start, end int) {
	end = r.Offset + len(r.Text)
	return strings.LastIndexAny(l.text[:r.Offset], "\r\n") + 1, end + contentEnd.Index(l.text[end:])
}

var contentEnd = word.NewSet("\r\n#")

// checkInvisible finds characters that cannot be seen, and that some crawlers take for part of a key or a value.
func (l *linter) checkInvisible(r *syntax.Record) bool {
	start, end := l.content(r)
	line := l.text[start:end]
	if word.IsPrintable(line) {
		return false
	}
	var visible strings.Builder
	first, name := -1, ""
	for i := 0; i < len(line); {
		c, n := utf8.DecodeRuneInString(line[i:])
		inValue := start+i > r.ValueOffset() && start+i+n < r.Offset+len(r.Text)
		afterASCII := i == 0 || line[i-1] < utf8.RuneSelf
		if line[i] == 0xA0 && afterASCII {
			c = 0xA0 // in Latin-1
		}
		switch isJoiner := c == '\u200C' || c == '\u200D'; {
		case c < utf8.RuneSelf && unicode.IsSpace(c), inValue && (unicode.IsSpace(c) || isJoiner && !afterASCII), // Persian needs joiners
			!unicode.IsSpace(c) && !unicode.In(c, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point):
			visible.WriteString(line[i : i+n])
		default:
			if unicode.IsSpace(c) {
				visible.WriteByte(' ')
			}
			if first < 0 {
				first, name = i, fmt.Sprintf("%U", c)
			}
		}
		i += n
	}
	mended := read(visible.String())
	if first < 0 || !isKnown(&mended) {
		return false
	}
	f := l.report(spot{r.Line, start + first}, "invisible-character", fmt.Sprintf("retype the line without %s: %s", name, write(mended.Text)),
		"%s cannot be seen, but crawlers may take it for part of the line", name)
	f.Message += l.effect(start, end, mended.Text)
	return true
}

// strayKind returns that of last if r holds only a value for it, and otherwise Malformed.
func strayKind(last, r *syntax.Record) syntax.Kind {
	switch text := r.Text; {
	case isKnown(r):
	case last.Kind.IsRule() && syntax.Obeys(syntax.Standard, text) && !strings.HasPrefix(text, "//") && !hasBlank(text) && (last.Value() == "" || !spelling.IsWholeSite(text)),
		last.Kind == syntax.UserAgent && last.Value() == "" && syntax.Agent(syntax.Standard, text) == text,
		last.Kind == syntax.Sitemap && syntax.IsSitemapURL(text):
		return last.Kind
	}
	return syntax.Malformed
}

// checkStray finds a value that stands on the line after its key.
func (l *linter) checkStray(last, r *syntax.Record) bool {
	kind := strayKind(last, r)
	switch {
	case kind == syntax.Malformed:
		return false
	case last.Value() != "":
		l.rewrite(r, keyOf(r), "stray-value", []string{record(kind, r.Text)}, "each value needs its own key, so this one is ignored")
	default:
		f := l.report(keyOf(r), "stray-value", fmt.Sprintf("move it to the end of line %d", last.Line), "this value belongs on line %d, which is empty without it", last.Line)
		f.Message += l.effect(last.Offset+len(last.Text), r.Offset, " ")
	}
	return true
}

// agentInComment matches a comment that ends in a User-agent record, and anything but a blank before that.
var agentInComment = regexp.MustCompile(`(?i)#(?:[#\s]*|[^\r\n]*([^#\s]))(user-agent\s*:[ \t]*(\*|[\w.-]+)[^\s]*)\s*$`)

// checkComment finds a rule of g that was meant for a User-agent line which a comment has swallowed.
func (l *linter) checkComment(last, r *syntax.Record, g *group) {
	start := last.Offset + len(last.Text)
	gap := l.text[start:r.Offset]
	if strings.IndexByte(gap, ':') < 0 {
		return
	}
	m := agentInComment.FindStringSubmatchIndex(gap)
	if m == nil || m[2] < 0 && !spelling.IsWholeSite(r.Value()) || g.names[strings.ToLower(gap[m[6]:m[7]])] {
		return
	}
	agent := gap[m[4]:m[5]]
	f := l.report(keyOf(r), "agent-in-comment", fmt.Sprintf("put %q above line %d, or put # before its rules too", agent, r.Line),
		"%.60q is in a comment, so this rule joins the group above", agent)
	f.Message += l.effect(r.Offset, r.Offset, agent+"\n")
}
