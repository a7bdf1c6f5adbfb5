package list

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/robotsvm/robotsvm/internal/packed"
	"github.com/robotsvm/robotsvm/internal/whole"
)

const (
	parquetMagic = "PAR1"
	batchRows    = 4096
)

// A parquetList reads the URL column of a Parquet file, and nothing else of it.
type parquetList struct {
	file   *parquet.File
	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader // of page
	buf    [256]parquet.Value
	rows   int64
	spool  whole.Scratch
}

func (r *Reader) openParquet(in io.Reader, o Options) (err error) {
	defer asDamage(&err)
	p := new(parquetList)
	r.parquet, r.source, r.fill = p, p, p.fill
	file, size, err := p.seekable(in)
	if err != nil {
		return err
	}
	var start [len(parquetMagic)]byte
	if file.ReadAt(start[:], 0); string(start[:]) != parquetMagic {
		return r.wrongFormat("it does not start as Parquet does", "another --format")
	}
	if p.file, err = parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(256<<10)); err != nil {
		return fmt.Errorf("damaged Parquet: %w", err)
	}
	column, err := urlColumn(p.file.Root(), o)
	if err == nil {
		p.pages = column.Pages()
	}
	return err
}

// seekable returns in if it is a plain file, and otherwise a temporary copy: Parquet is read from its end.
func (p *parquetList) seekable(in io.Reader) (_ io.ReaderAt, size int64, err error) {
	if f, ok := in.(interface {
		io.ReaderAt
		Stat() (os.FileInfo, error)
	}); ok {
		var start [4]byte
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if f.ReadAt(start[:], 0); packed.Coding(start[:]) == "" {
				return f, info.Size(), nil
			}
		}
	}
	plain, err := packed.Open(in)
	if err != nil {
		return nil, 0, err
	}
	defer plain.Close()
	if p.spool, err = whole.NewScratch(""); err != nil {
		return nil, 0, err
	}
	size, err = io.Copy(p.spool, plain)
	return p.spool, size, err
}

// urlColumn takes a.b for the column of that name or, if there is none, for b in a.
func urlColumn(root *parquet.Column, o Options) (*parquet.Column, error) {
	var names []string
	var leaves []*parquet.Column
	for queue := slices.Clone(root.Columns()); len(queue) > 0; queue = queue[1:] {
		c, name := queue[0], strings.Join(queue[0].Path(), ".")
		if !c.Leaf() {
			queue = append(queue, c.Columns()...)
		} else if !slices.Contains(names, name) || len(c.Path()) == 1 {
			names, leaves = append(names, name), append(leaves, c)
		}
	}
	i, err := o.columnNamed(names)
	if len(names) == 1 && o.Field == "" {
		i = 0
	}
	switch {
	case err != nil:
		return nil, err
	case i < 0:
		return nil, o.noColumn(names)
	case leaves[i].MaxRepetitionLevel() > 0 || leaves[i].Type().Kind() != parquet.ByteArray:
		return nil, fmt.Errorf("column %q does not hold one string a row; choose another with --field", names[i])
	}
	return leaves[i], nil
}

// asDamage turns a panic into an error. The library meets some damaged files with one.
func asDamage(err *error) {
	if v := recover(); v != nil {
		*err = fmt.Errorf("damaged Parquet: %v", v)
	}
}

var errNull = errors.New("the URL is null")

func (p *parquetList) fill(b *Batch) (err error) {
	defer asDamage(&err)
	for len(b.data) < batchSize && len(b.rows) < batchRows {
		if p.values == nil {
			parquet.Release(p.page)
			if p.page, err = p.pages.ReadPage(); err != nil {
				break
			}
			p.values = p.page.Values()
		}
		n, err := p.values.ReadValues(p.buf[:])
		for _, v := range p.buf[:n] {
			if b.lines++; v.IsNull() {
				b.addURL(nil, b.lines, errNull)
			} else {
				b.addURL(v.ByteArray(), b.lines, nil)
			}
		}
		if err == io.EOF {
			p.values = nil
		} else if err != nil {
			return err
		}
	}
	switch p.rows += b.lines; {
	case err == nil, err == io.EOF && b.lines > 0:
		return nil
	case err == io.EOF && p.rows == p.file.NumRows():
		return io.EOF
	case err == io.EOF:
		err = fmt.Errorf("it has %d URLs for %d rows", p.rows, p.file.NumRows())
	}
	return fmt.Errorf("damaged Parquet: %w", err)
}

func (p *parquetList) Close() error {
	if p.pages != nil {
		p.pages.Close()
	}
	if p.spool.File != nil {
		p.spool.Close()
	}
	return nil
}
