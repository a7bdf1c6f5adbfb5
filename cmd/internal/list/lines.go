package list

import (
	"errors"
	"io"
	"strings"

	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/word"
)

// lineFiller reads a row a line: a URL or, if field is set, a JSON object.
func lineFiller(in io.Reader, field string) func(*Batch) error {
	reader := lines.NewReader(in, maxRow)
	split := func(b *Batch) { b.splitLines(field) }
	return func(b *Batch) (err error) {
		b.data, err = reader.Batch(b.data, batchSize)
		if _, long := errors.AsType[lines.TooLongError](err); long {
			b.lines = 1
			b.add("", "", 1, err)
			return nil
		}
		b.split = split
		return err
	}
}

func (b *Batch) splitLines(field string) {
	b.json.urls = b.json.urls[:0]
	for row, rest := "", word.String(b.data); rest != ""; {
		row, rest = lines.Cut(rest)
		b.lines++
		switch text := strings.TrimSpace(row); {
		case text == "":
		case field == "":
			b.add(row, text, b.lines, nil)
		default:
			url, err := b.json.url(text, field)
			b.add(row, url, b.lines, err)
		}
	}
}
