package filter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/cmd/internal/printable"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/sent"
	"github.com/robotsvm/robotsvm/internal/word"
)

// A worker judges the rows of batches, with scratch memory of its own.
type worker struct {
	*Filter
	key, name, url []byte
	row            bytes.Buffer
	json           jsontext.Decoder
}

func (w *worker) process(b *batch) {
	b.out = b.out[:0]
	if isTooLong(b.err) {
		b.lines++
		w.refuse(b, "", b.err)
		b.err = nil
	}
	for row, rest := "", word.String(b.in); rest != "" && b.err == nil; {
		row, rest = lines.Cut(rest)
		b.lines++
		if text := strings.TrimSpace(row); text != "" {
			w.judge(b, row, text)
		}
	}
}

var errControl = errors.New("the URL holds a tab or another control character")

// judge handles a row, of which text is the trimmed form.
func (w *worker) judge(b *batch, row, text string) {
	url, err := text, error(nil)
	if w.Field != "" {
		url, err = w.field(text)
	}
	if err == nil && !word.IsPrintable(url) && strings.ContainsFunc(url, func(r rune) bool { return r < ' ' }) {
		err = errControl // most likely a table, whose other columns would be taken for path
	}
	var site *site
	var tail string
	if err == nil {
		site, tail, err = w.Store.find(url, &w.key)
	}
	switch {
	case err != nil:
		w.refuse(b, row, err)
	case site == nil:
		b.Unknown++
		w.print(b, row, w.AllowUnknown, "unknown", "no-file", 0)
	default:
		set, err := w.Store.rulesOf(site)
		if err != nil {
			b.lines--
			b.err = err
			return
		}
		var d robotsvm.Decision
		if sent.IsPlain(tail) {
			d, _ = set.decide(tail)
		} else {
			d = sent.Judge(tail, set.decide)
		}
		if d.Allowed {
			b.Allowed++
		} else {
			b.Disallowed++
		}
		w.print(b, row, d.Allowed, explain.Verdict(&d), d.Reason.String(), d.Line)
	}
}

func (w *worker) refuse(b *batch, row string, err error) {
	b.Bad++
	b.bad = append(b.bad, badRow{b.lines, err})
	w.print(b, row, false, "invalid", "bad-row", 0)
}

func (w *worker) print(b *batch, row string, passes bool, verdict, reason string, line int) {
	if w.Annotate {
		b.out = append(append(append(append(b.out, verdict...), '\t'), reason...), '\t')
		b.out = append(strconv.AppendInt(b.out, int64(line), 10), '\t')
	} else if !passes {
		return
	}
	if w.Escape {
		b.out = append(printable.Append(b.out, row), '\n')
	} else {
		b.out = append(append(b.out, row...), '\n')
	}
}

// field returns the URL in a JSON row, valid until the next call. Other members
// need only be JSON: they may repeat, or hold broken Unicode.
func (w *worker) field(row string) (url string, err error) {
	w.row.Reset()
	w.row.WriteString(row)
	d := &w.json
	d.Reset(&w.row, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return "", errors.New("not a JSON object")
	}
	found := false
	for d.PeekKind() != '}' {
		name, err := d.ReadValue()
		if err != nil {
			return "", err
		}
		w.name, _ = jsontext.AppendUnquote(w.name[:0], name)
		value, err := d.ReadValue()
		if err != nil {
			return "", err
		}
		if string(w.name) != w.Field {
			continue
		}
		if found {
			return "", fmt.Errorf("field %q is repeated", w.Field)
		}
		if w.url, err = jsontext.AppendUnquote(w.url[:0], value); err != nil {
			return "", fmt.Errorf("field %q is no valid string", w.Field)
		}
		found = true
	}
	d.ReadToken() // the brace that was peeked at
	if _, err := d.ReadToken(); err != io.EOF {
		return "", errors.New("the row goes on after its JSON object")
	}
	if !found {
		return "", fmt.Errorf("field %q is missing", w.Field)
	}
	return strings.TrimSpace(word.String(w.url)), nil
}
