// Package list reads lists of URLs in the formats that data comes in, a batch of rows
// at a time and in memory that does not grow with the list.
package list

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/packed"
	"github.com/robotsvm/robotsvm/internal/word"
)

const (
	batchSize = 256 << 10
	maxRow    = 16 << 20

	// A list's first rows show whether it is read in the right format.
	trialRows  = 100
	trialBytes = 4 * maxRow
)

// Options say how lists are read.
type Options struct {
	Format Format // or "" to go by a list's name
	Field  string // the column or member that has the URL, or ""
	// IsValid reports whether text is a URL that the caller can use.
	IsValid func(text string) bool
}

// A Row is one item of a list. Blank lines are no rows.
type Row struct {
	Text string // as written; that of a table has its line end
	URL  string
	Line int64 // within the batch, from 1; in Parquet, the row's number
	Err  error // why it has no URL
}

// A Batch is rows that follow each other. It can be used again, which ends its rows.
type Batch struct {
	data  []byte
	rows  []Row
	lines int64
	split func(*Batch) // if set, it has yet to find the rows in data
	json  jsonRows
}

// Rows returns the rows, and how many lines they take. Much of the work of reading
// is left to this call, so that batches can share it among cores.
func (b *Batch) Rows() (rows []Row, lines int64) {
	if b.split != nil {
		b.split(b)
		b.split = nil
	}
	return b.rows, b.lines
}

// A Reader reads one list.
type Reader struct {
	Format Format
	Header string // what stands above the rows of a table, as written

	fill    func(*Batch) error // an empty one, or else io.EOF
	ahead   []*Batch           // read for the trial
	err     error              // that follows those
	parquet *parquetList
	source  io.Closer
}

// Open starts to read a list, which may be packed with gzip or zstd. It fails if
// the first rows show that the list is in another format than it is read in.
func Open(file io.Reader, name string, o Options) (*Reader, error) {
	r := &Reader{Format: o.FormatOf(name)}
	var err error
	if r.Format == Parquet {
		err = r.openParquet(file, o)
	} else {
		err = r.openText(file, o)
	}
	if err == nil {
		err = r.try(o)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

var markup = regexp.MustCompile(`^\s*<[A-Za-z?!]`)

func (r *Reader) openText(file io.Reader, o Options) error {
	plain, err := packed.Open(file)
	if err != nil {
		return err
	}
	r.source = plain
	in := bufio.NewReaderSize(plain, 64<<10)
	raw, err := in.Peek(in.Size())
	if err != nil && err != io.EOF {
		return err
	}
	start, _ := io.ReadAll(lines.Decode(bytes.NewReader(raw)))
	switch isMarkup := markup.Match(start); {
	case bytes.HasPrefix(raw, []byte(parquetMagic)):
		return r.wrongFormat("it is Parquet", "--format parquet")
	case isMarkup && r.Format == Sitemap:
		r.fill = newSitemap(in).fill
	case isMarkup:
		return r.wrongFormat("it starts with markup", "--format sitemap for a sitemap")
	case r.Format.IsTable():
		return r.openTable(in, len(start) > 0 && !bytes.HasPrefix(raw, start[:1]), o)
	case r.Format == JSONLines:
		r.fill = lineFiller(in, cmp.Or(o.Field, defaultField))
	case o.Field != "":
		return fmt.Errorf("--field does not go with --format %s", r.Format)
	case startsWithHeader(string(start), o):
		return r.wrongFormat("it starts with a table's header", "--format csv or --format tsv")
	default: // a sitemap may be plain lines too
		r.fill = lineFiller(in, "")
	}
	return nil
}

func (r *Reader) wrongFormat(cause, mend string) error {
	return fmt.Errorf("the list is read as %s, but %s; give %s", r.Format, cause, mend)
}

// try reads the first rows, of which one must be valid. A list that is only taken for
// lines must not have columns in most of them.
func (r *Reader) try(o Options) error {
	var trial []Row
	guessed := r.Format == Lines && o.Format == ""
	isValid := func(row Row) bool { return row.Err == nil && o.IsValid(row.URL) }
	for size := 0; len(trial) < trialRows && size < trialBytes && (guessed || !slices.ContainsFunc(trial, isValid)); {
		b := new(Batch)
		if r.err = r.fill(b); r.err != nil {
			break
		}
		rows, lines := b.Rows()
		if len(rows) == 0 { // so blank lines take no memory
			b = &Batch{lines: lines}
		}
		r.ahead, size, trial = append(r.ahead, b), size+len(b.data), append(trial, rows[:min(len(rows), trialRows-len(trial))]...)
	}
	withColumns := slices.DeleteFunc(slices.Clone(trial), func(row Row) bool { return !isValid(row) || !looksLikeColumns(row.URL) })
	switch {
	case guessed && 2*len(withColumns) > len(trial):
		return r.wrongFormat(fmt.Sprintf("its rows seem to have columns (%.80q)", withColumns[0].URL), "--format csv, or --format lines if they are URLs")
	case slices.ContainsFunc(trial, isValid):
		return nil
	case r.err != nil && r.err != io.EOF:
		return r.err
	case trial == nil:
		return nil
	case trial[0].Err != nil:
		return r.wrongFormat(fmt.Sprintf("none of its first rows is valid (%v)", trial[0].Err), "another --format or --field")
	}
	return r.wrongFormat(fmt.Sprintf("none of its first rows has a URL (%.80q)", trial[0].URL), "another --format or --field")
}

// Next puts the next rows in b, or returns io.EOF.
func (r *Reader) Next(b *Batch) error {
	if len(r.ahead) > 0 {
		b.data, b.rows, b.lines, b.split = r.ahead[0].data, r.ahead[0].rows, r.ahead[0].lines, nil
		r.ahead[0], r.ahead = nil, r.ahead[1:]
		return nil
	}
	if r.err == nil {
		b.data, b.rows, b.lines, b.split = b.data[:0], b.rows[:0], 0, nil
		r.err = r.fill(b)
	}
	return r.err
}

// Close frees what r holds. It does not close the file.
func (r *Reader) Close() {
	if r.source != nil {
		r.source.Close()
	}
}

// addURL adds a row that is only a URL, with a copy of that.
func (b *Batch) addURL(url []byte, line int64, err error) {
	b.data = append(b.data, url...)
	text := strings.TrimSpace(word.String(b.data[len(b.data)-len(url):]))
	b.add(text, text, line, err)
}

var errControl = errors.New("the URL holds a tab or another control character")

func (b *Batch) add(text, url string, line int64, err error) {
	if err == nil && !word.IsPrintable(url) && strings.ContainsFunc(url, func(r rune) bool { return r < ' ' }) {
		err = errControl // most likely a table, whose other columns would be taken for path
	}
	b.rows = slices.Grow(b.rows, 1)[:len(b.rows)+1]
	row := &b.rows[len(b.rows)-1] // filled in place: copying a literal stalls on its narrow stores
	row.Text, row.URL, row.Line, row.Err = text, url, line, err
}
