package filter

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/robotsvm/robotsvm/cmd/internal/list"
	"github.com/robotsvm/robotsvm/cmd/internal/printable"
)

// An Output takes the rows of one list, or of several that are alike.
type Output struct {
	Writer   io.Writer
	Terminal bool   // control characters are escaped
	Coding   string // "gzip" or "zstd" to pack text

	format  list.Format // of the last list
	header  string
	midLine bool // a table's last row had no line end
}

// A listWriter takes what its printer makes of a list's rows.
type listWriter struct {
	io.WriteCloser
	printer
}

// start writes the header of a table, unless an earlier one has.
func (o *Output) start(r *list.Reader, annotate bool) (w listWriter, err error) {
	w.printer = printer{format: r.Format, annotate: annotate, escape: o.Terminal || annotate && r.Format != list.JSONLines}
	earlier, header := o.format, strings.Trim(r.Header, "\uFEFF\r\n")
	if o.format = r.Format; !annotate && earlier != "" && (header != o.header || earlier == list.Parquet || r.Format == list.Parquet) {
		return w, errors.New("it cannot follow the list before it in one output, being Parquet or having another header; give --output a folder")
	}
	if o.header = header; w.marks() && o.Terminal {
		return w, errors.New("a terminal cannot show Parquet: redirect the output, or give --output or --annotate")
	} else if w.marks() {
		w.WriteCloser, err = r.Select(o.Writer)
		return w, err
	}

	var start []byte
	if earlier == "" && !annotate && r.Header != "" {
		start = w.appendText(nil, r.Header)
	} else if o.midLine {
		start = []byte("\n")
	}
	if w.WriteCloser, w.pack = (*textWriter)(o), packers[o.Coding]; w.pack != nil {
		start = w.pack(nil, start) // even if it is empty, as a packed file cannot be
	}
	_, err = w.Write(start)
	return w, err
}

type textWriter Output

func (w *textWriter) Write(text []byte) (int, error) {
	if len(text) == 0 {
		return 0, nil
	}
	w.midLine = !bytes.ContainsAny(text[len(text)-1:], "\r\n")
	return w.Writer.Write(text)
}

func (*textWriter) Close() error { return nil }

// A printer turns rows into output.
type printer struct {
	format           list.Format
	annotate, escape bool
	pack             func(dst, text []byte) []byte // or nil
}

// marks reports whether the output is for a list.Selection.
func (p *printer) marks() bool { return p.format == list.Parquet && !p.annotate }

func (p *printer) appendRow(dst []byte, row string, o outcome, line int, passes bool) []byte {
	switch {
	case p.annotate:
		dst = append(append(append(append(dst, verdictNames[o.verdict()]...), '\t'), outcomes[o].reason...), '\t')
		dst = append(strconv.AppendInt(dst, int64(line), 10), '\t')
	case p.marks() && passes:
		return append(dst, 1)
	case p.marks():
		return append(dst, 0)
	case !passes:
		return dst
	}
	return p.appendText(dst, row)
}

func (p *printer) appendText(dst []byte, row string) []byte {
	switch {
	case !p.escape && p.format.IsTable():
		return append(dst, row...)
	case !p.escape:
		return append(append(dst, row...), '\n')
	case p.format == list.TSV:
		for field := range strings.SplitSeq(strings.TrimRight(row, "\r\n"), "\t") {
			dst = append(printable.Append(dst, field), '\t')
		}
		return append(dst[:len(dst)-1], '\n')
	}
	return append(printable.Append(dst, strings.TrimRight(row, "\r\n")), '\n')
}

// packers make a gzip member or a zstd frame of each batch, so that all cores share the work.
var packers = map[string]func(dst, text []byte) []byte{
	"gzip": func(dst, text []byte) []byte {
		w, out := gzipWriters.Get().(*gzip.Writer), bytes.NewBuffer(dst)
		defer gzipWriters.Put(w)
		w.Reset(out)
		w.Write(text)
		w.Close()
		return out.Bytes()
	},
	"zstd": func(dst, text []byte) []byte { return zstdEncoder().EncodeAll(text, dst) },
}

var (
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithZeroFrames(true)) // only a bad option fails
		return encoder
	})
)
