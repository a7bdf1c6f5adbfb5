package index

import (
	"cmp"
	"encoding/binary"
	"os"

	"go.etcd.io/bbolt"
)

const (
	pageSize  = 16 << 10 // leaves less room unused beside bodies than 4 KiB does
	batchSize = 4 << 20  // of a transaction
)

// A tableWriter writes the entries of a table, which come in order.
type tableWriter struct {
	db     *bbolt.DB
	tx     *bbolt.Tx
	bucket *bbolt.Bucket
	values []byte // which must stay as they are until tx ends
	filled int
	place  uint64
}

// An output is an empty file that is open twice, since bbolt closes what it is given.
type output struct {
	*os.File
	forBolt *os.File
}

func newOutput(f *os.File) (output, error) {
	again, err := os.OpenFile(f.Name(), os.O_RDWR, 0)
	return output{f, again}, err
}

// opener is for bbolt.Options.
func opener(f *os.File) func(string, int, os.FileMode) (*os.File, error) {
	return func(string, int, os.FileMode) (*os.File, error) { return f, nil }
}

// writeTable fills f with the entries that fill puts. The same entries give the same bytes.
func writeTable(f output, fill func(put func(key, value []byte) error) error) error {
	// Nobody reads the file before it is whole, so it need not be synced on the way.
	db, err := bbolt.Open(f.Name(), 0, &bbolt.Options{
		OpenFile: opener(f.forBolt), PageSize: pageSize, NoSync: true, NoGrowSync: true, NoFreelistSync: true, NoStatistics: true,
	})
	if err != nil {
		return err
	}
	w := &tableWriter{db: db}
	size, err := w.writeAll(fill)
	if w.tx != nil {
		w.tx.Rollback()
	}
	if err := cmp.Or(err, db.Close(), f.Truncate(size)); err != nil {
		return err
	}
	sum, err := checksumOf(f.File, size)
	if err != nil {
		return err
	}
	_, err = f.WriteAt(append(be.AppendUint32(be.AppendUint32(be.AppendUint64(nil, uint64(size)), sum), version), magic...), size)
	return err
}

func (w *tableWriter) writeAll(fill func(put func(key, value []byte) error) error) (size int64, err error) {
	if err := w.put([]byte(firstKey), nil); err != nil {
		return 0, err
	}
	if err := fill(w.put); err != nil {
		return 0, err
	}
	if err := w.put([]byte(lastKey), nil); err != nil {
		return 0, err
	}
	if err := w.tx.Commit(); err != nil {
		return 0, err
	}
	err = w.db.View(func(tx *bbolt.Tx) error { size = tx.Size(); return nil })
	return size, err
}

func (w *tableWriter) put(key, value []byte) error {
	if w.tx == nil || w.filled > batchSize {
		if err := w.nextBatch(); err != nil {
			return err
		}
	}
	start := len(w.values)
	w.values = append(binary.AppendUvarint(be.AppendUint32(w.values, 0), w.place), value...)
	value = w.values[start:]
	be.PutUint32(value, entryChecksum(key, value[4:]))
	w.place, w.filled = w.place+1, w.filled+len(key)+len(value)
	return w.bucket.Put(key, value)
}

func (w *tableWriter) nextBatch() (err error) {
	if w.tx != nil {
		if err := w.tx.Commit(); err != nil {
			return err
		}
	}
	if w.tx, err = w.db.Begin(true); err != nil {
		return err
	}
	if w.bucket, err = w.tx.CreateBucketIfNotExists(bucket); err != nil {
		return err
	}
	w.bucket.FillPercent, w.values, w.filled = 1, w.values[:0], 0
	return nil
}
