package syntax

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm/internal/word"
)

// googleLineLimit is the number of bytes of a line that Google's parser keeps.
const googleLineLimit = 16663

var (
	lineEnd    = word.NewSet("\n\r")
	contentEnd = word.NewSet("\n\r#")
)

// A Scanner reads the records of a text in order, in linear time and without
// allocating.
type Scanner struct {
	text    string
	dialect Dialect
	Pos     int // start of the next line
	Line    int // number of the last line read

	// skipping lets Scan pass over lines that start as rules do, none of which
	// can be a User-agent or Sitemap line.
	skipping bool
}

// NewScanner returns a Scanner over text, as a Decoder returned it.
func NewScanner(text string, d Dialect) Scanner {
	return Scanner{text: text, dialect: d}
}

// Records yields the records of text, as a Decoder returned it.
func Records(text string, d Dialect) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		s := NewScanner(text, d)
		var r Record
		for s.Scan(&r) && yield(r) {
		}
	}
}

// Sitemaps yields the values of the Sitemap records of text, faster than Records would.
func Sitemaps(text string, d Dialect) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := Scanner{text: text, dialect: d, skipping: true}
		var r Record
		for s.Scan(&r) && (r.Kind != Sitemap || yield(r.Value())) {
		}
	}
}

// Scan reads the next record into r and reports whether there was one.
func (s *Scanner) Scan(r *Record) bool {
	text := s.text
	for s.Pos < len(text) {
		start := s.Pos
		end := start + contentEnd.Index(text[start:])
		s.Pos = nextLine(text, end)
		s.Line++

		if s.skipping && (text[start]|0x20 == 'd' || text[start]|0x20 == 'a') {
			continue
		}
		if s.dialect == Google {
			kept, _, _ := strings.Cut(text[start:min(end, start+googleLineLimit)], "\x00")
			end = start + len(kept)
		}
		if start == end {
			continue
		}
		line := text[start:end]
		if !isGraphic(line[0]) || !isGraphic(line[len(line)-1]) {
			line = s.dialect.trimLeft(line)
			start = end - len(line)
			if line = s.dialect.trimRight(line); line == "" {
				continue
			}
		}

		kind, keyLen := usualKey(line)
		valueAt := keyLen + 1
		if kind == Malformed {
			kind, keyLen, valueAt = s.dialect.split(line)
		}
		if valueAt < len(line) && line[valueAt] == ' ' {
			valueAt++
		}
		if valueAt < len(line) && !isGraphic(line[valueAt]) {
			valueAt = len(line) - len(s.dialect.trimLeft(line[valueAt:]))
		}
		r.Text, r.Line, r.Offset, r.Kind = line, s.Line, start, kind
		r.keyLen, r.valueAt = uint32(keyLen), uint32(valueAt)
		return true
	}
	return false
}

// nextLine returns the start of the line after the one that holds pos.
func nextLine(text string, pos int) int {
	if pos < len(text) && text[pos] != '\n' {
		if text[pos] != '\r' {
			pos += lineEnd.Index(text[pos:])
		}
		if strings.HasPrefix(text[pos:], "\r\n") {
			pos++
		}
	}
	return pos + 1
}

// isGraphic reports whether c is printable ASCII, and so no part of white space.
func isGraphic(c byte) bool { return '!' <= c && c <= '~' }

const asciiSpace = " \t\n\v\f\r"

func (d Dialect) trimLeft(s string) string {
	if d == Google {
		return strings.TrimLeft(s, asciiSpace)
	}
	return strings.TrimLeftFunc(s, unicode.IsSpace)
}

func (d Dialect) trimRight(s string) string {
	if d == Google {
		return strings.TrimRight(s, asciiSpace)
	}
	return strings.TrimRightFunc(s, unicode.IsSpace)
}

// Column returns the column, in characters from 1, of an offset in text.
func Column(text string, offset int) int {
	return 1 + utf8.RuneCountInString(text[strings.LastIndexAny(text[:offset], "\r\n")+1:offset])
}
