package list

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A table reads CSV or TSV. encoding/csv would not give the bytes of each row, end
// a line at CR, or bear the stray quotes of tables that were written without quoting.
type table struct {
	layout
	reader *lines.Reader
	rest   []byte // whole lines that are no whole row yet
	buf    []byte
	above  int64 // lines of the header, until they are counted
	atEnd  bool
}

// A layout says how rows are cut.
type layout struct {
	delimiter       byte
	ends            word.Set // of a field without quotes
	columns, column int      // how many there are, or 0 if that is not known; and which has the URL
}

func newLayout(delimiter byte) layout {
	return layout{delimiter: delimiter, ends: word.NewSet(string(delimiter) + "\r\n")}
}

// more adds lines to t.rest.
func (t *table) more() (err error) {
	if t.buf, err = t.reader.Batch(t.buf, batchSize); err == io.EOF {
		t.atEnd, err = true, nil
	}
	t.rest = append(t.rest, t.buf...)
	return err
}

var errOpenQuote = errors.New("a quote is never closed")

func (t *table) fill(b *Batch) error {
	for b.lines, t.above = t.above, 0; len(b.data) == 0; {
		if t.atEnd && len(t.rest) == 0 {
			return io.EOF
		}
		if !t.atEnd {
			if err := t.more(); err != nil {
				return err
			}
		}
		b.data = append(b.data, t.rest...)
		text := word.String(b.data)
		for text != "" {
			r, ok := t.cut(text, t.atEnd || len(text) > maxRow, nil)
			if !ok {
				break
			}
			if r.filled > 0 {
				url, err := t.url(&r)
				b.add(r.text, url, b.lines+1, err)
			}
			b.lines, text = b.lines+r.lines, text[len(r.text):]
		}
		b.data, t.rest = b.data[:len(b.data)-len(text)], append(t.rest[:0], text...)
	}
	return nil
}

func (l *layout) url(r *row) (string, error) {
	switch whole := strings.TrimSpace(r.text); {
	case r.openQuote && l.delimiter != '\t':
		return "", errOpenQuote
	case r.filled > l.columns && l.columns == 1 && whole[0] != '"' && !looksLikeColumns(whole):
		return whole, nil // a URL with a comma is still a URL
	case r.filled > l.columns:
		return "", fmt.Errorf("the row has %d fields, and the table %d", r.filled, l.columns)
	case r.fields <= l.column:
		return "", errors.New("the row ends before the URL's column")
	case l.columns == 1 && whole[0] != '"':
		return whole, nil
	}
	return r.url, nil
}

// A row is one that has been cut into fields.
type row struct {
	text           string // with its line end
	url            string // the field in the layout's column
	fields, filled int    // all, and up to the last that is not blank
	lines          int64
	openQuote      bool
}

// cut returns the first row of text, which is whole lines, and adds its fields to all
// unless that is nil. It is not ok if the row may go on, and text is not final.
func (l *layout) cut(text string, final bool, all *[]string) (r row, ok bool) {
	r.lines = 1
	for at := 0; ; at++ {
		field, end := "", -1
		if start := at + leadingSpaces(text[at:]); start < len(text) && text[start] == '"' {
			var open bool
			if field, end, open = l.cutQuoted(text, start); open && !final {
				return r, false
			}
			r.openQuote = r.openQuote || open
		}
		if end < 0 {
			end = at + l.ends.Index(text[at:])
			field = text[at:end]
		} else if strings.ContainsAny(field, "\r\n") {
			r.lines += int64(strings.Count(field, "\n") + strings.Count(field, "\r") - strings.Count(field, "\r\n"))
		}
		if field = strings.TrimSpace(field); r.fields == l.column {
			r.url = strings.ReplaceAll(field, `""`, `"`)
		}
		if all != nil {
			*all = append(*all, strings.ReplaceAll(field, `""`, `"`))
		}
		if r.fields++; field != "" {
			r.filled = r.fields
		}
		if at = end; at == len(text) || text[at] != l.delimiter {
			_, rest := lines.Cut(text[at:])
			r.text = text[:len(text)-len(rest)]
			return r, true
		}
	}
}

func leadingSpaces(s string) (n int) {
	for n < len(s) && s[n] == ' ' {
		n++
	}
	return n
}

// cutQuoted returns what is inside the quotes that open at text[start], and where the
// field ends. That is -1 if they are only text, or are open to the end of text.
func (l *layout) cutQuoted(text string, start int) (inside string, end int, open bool) {
	for end = start + 1; ; end++ {
		i := strings.IndexByte(text[end:], '"')
		if i < 0 {
			return "", -1, true
		}
		if end += i + 1; end == len(text) || text[end] != '"' {
			break
		}
	}
	inside = text[start+1 : end-1]
	if end += leadingSpaces(text[end:]); end < len(text) && text[end] != l.delimiter && text[end] != '\r' && text[end] != '\n' {
		return "", -1, false
	}
	if l.delimiter == '\t' && l.spansRows(text, end, inside) {
		return "", -1, false
	}
	return inside, end, false
}

// spansRows reports whether each line that a quoted field touches is a full row by
// itself. Then its quotes are more likely two stray ones, and would hide those rows.
func (l *layout) spansRows(text string, end int, inside string) bool {
	if !strings.ContainsAny(inside, "\r\n") {
		return false
	}
	last, _ := lines.Cut(text[end:])
	for _, line := range lines.All(text[:end+len(last)]) {
		if strings.Count(line, "\t")+1 != l.columns {
			return false
		}
	}
	return true
}
