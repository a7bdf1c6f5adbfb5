package list

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/robotsvm/robotsvm/internal/whole"
)

// maxBufferedGroup is the size of the largest row group that is gathered in memory.
const maxBufferedGroup = 128 << 20

// A Selection copies some rows of a Parquet list, with its schema, metadata, row groups
// and codecs. Values are copied a column at a time and never assembled into rows, so
// their types and nesting do not matter.
type Selection struct {
	file   *parquet.File
	groups []parquet.RowGroup // that are left
	keep   []byte             // for the rows of those so far
	writer *parquet.GenericWriter[any]
	out    *switchWriter
}

type switchWriter struct{ io.Writer }

// Select starts a Selection from a list in the format Parquet.
func (r *Reader) Select(out io.Writer) (s *Selection, err error) {
	defer asDamage(&err)
	f := r.parquet.file
	options := []parquet.WriterOption{
		parquet.NewSchema(f.Root().Name(), newOutputNode(f.Root(), f.Metadata().RowGroups)),
		parquet.DataPageVersion(1), parquet.DataPageStatistics(false), parquet.WriteBufferSize(0),
	}
	for _, group := range f.Metadata().RowGroups {
		var size int64
		for _, c := range group.Columns {
			size += c.MetaData.TotalCompressedSize
		}
		if size > maxBufferedGroup {
			options = append(options, parquet.ColumnPageBuffers(parquet.NewFileBufferPool("", whole.TempPattern)))
			break
		}
	}
	s = &Selection{file: f, groups: f.RowGroups(), out: &switchWriter{out}}
	s.writer = parquet.NewGenericWriter[any](s.out, options...)
	return s, nil
}

// Write takes a byte for each of the next rows: 1 to keep it, or 0.
func (s *Selection) Write(keep []byte) (_ int, err error) {
	defer asDamage(&err)
	for s.keep = append(s.keep, keep...); len(s.groups) > 0 && s.groups[0].NumRows() <= int64(len(s.keep)); s.groups = s.groups[1:] {
		n := s.groups[0].NumRows()
		if err := s.copyGroup(s.groups[0], s.keep[:n]); err != nil {
			return 0, err
		}
		s.keep = slices.Delete(s.keep, 0, int(n))
	}
	return len(keep), nil
}

func (s *Selection) copyGroup(group parquet.RowGroup, keep []byte) error {
	if bytes.IndexByte(keep, 1) < 0 {
		return nil
	}
	chunks, writers := group.ColumnChunks(), s.writer.ColumnWriters()
	errs := make([]error, len(chunks))
	var wg sync.WaitGroup
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(chunks)) {
		wg.Go(func() {
			for i := int(next.Add(1) - 1); i < len(chunks); i = int(next.Add(1) - 1) {
				errs[i] = copyColumn(writers[i], chunks[i], keep)
			}
		})
	}
	wg.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	return s.writer.Flush()
}

func copyColumn(w *parquet.ColumnWriter, chunk parquet.ColumnChunk, keep []byte) (err error) {
	defer asDamage(&err)
	pages := chunk.Pages()
	defer pages.Close()
	var (
		buf  [256]parquet.Value
		kept []parquet.Value // it ends in a row that may go on, and the writer takes only whole ones
		row  = -1
	)
	for {
		page, err := pages.ReadPage()
		if err == io.EOF {
			break
		} else if err != nil {
			return fmt.Errorf("damaged Parquet: %w", err)
		}
		inPage := len(kept) // from here on, kept points into the page
		for values := page.Values(); err != io.EOF; {
			var n, whole int
			if n, err = values.ReadValues(buf[:]); err != nil && err != io.EOF {
				return fmt.Errorf("damaged Parquet: %w", err)
			}
			for _, v := range buf[:n] {
				if v.RepetitionLevel() == 0 {
					row, whole = row+1, len(kept)
				}
				if keep[row] == 1 {
					kept = append(kept, v)
				}
			}
			if whole > 0 {
				if _, err := w.WriteRowValues(kept[:whole]); err != nil {
					return err
				}
				kept, inPage = slices.Delete(kept, 0, whole), 0
			}
		}
		for i := inPage; i < len(kept); i++ {
			kept[i] = kept[i].Clone()
		}
		parquet.Release(page)
	}
	if row+1 != len(keep) {
		return fmt.Errorf("damaged Parquet: a column has %d rows of %d", row+1, len(keep))
	}
	if _, err = w.WriteRowValues(kept); err != nil {
		return err
	}
	return w.Flush()
}

// Close ends the file. The footer that the library writes is held back, and replaced.
func (s *Selection) Close() (err error) {
	defer asDamage(&err)
	if _, err := s.Write(nil); err != nil {
		return err
	} else if len(s.groups) > 0 || len(s.keep) > 0 {
		return errors.New("damaged Parquet: its row groups do not add up")
	}
	var tail bytes.Buffer
	out := s.out.Writer
	s.out.Writer = &tail
	if err := s.writer.Close(); err != nil {
		return err
	}
	const afterFooter = 4 + len(parquetMagic)
	footerEnd := tail.Len() - afterFooter
	tail.Truncate(footerEnd - int(binary.LittleEndian.Uint32(tail.Bytes()[footerEnd:])))

	metadata := *s.writer.File().Metadata()
	describeAs(&metadata, s.file.Metadata())
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	if err != nil {
		return err
	}
	tail.Write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMagic...))
	_, err = tail.WriteTo(out)
	return err
}
