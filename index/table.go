package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"time"

	"github.com/klauspost/compress/s2"
	"go.etcd.io/bbolt"

	"github.com/robotsvm/robotsvm/internal/mapped"
)

// An index file is a bbolt database with one bucket, followed by a trailer: the
// database's size in 8 bytes and its CRC-32C in 4, the version in 4, and the magic.
// Numbers are big-endian. All later versions end with those last two.
//
// bbolt has no checksums for its pages, and a large file cannot be read whole on
// opening. So each value starts with a CRC-32C of its key and of the rest of itself,
// and then the entry's place in the order, as a varint. An entry can be trusted by its
// CRC, and the absence of one by the places of its two neighbours.
const (
	version     = 1
	magic       = "robotsvm index\n"
	trailerSize = 8 + 4 + 4 + len(magic)

	firstKey, lastKey = "\x00", "\xff" // so that every key has neighbours

	maxCheckedOnOpen = 32 << 20 // which takes some 10 ms
)

var (
	bucket     = []byte("entries")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	be         = binary.BigEndian
)

// A table is an open index file.
type table struct {
	name string
	trailer
	db        *bbolt.DB
	temporary bool // the file is removed on closing
}

type trailer struct {
	size     int64
	checksum uint32
}

// isIndex reports whether the file starts or ends as an index does, so that a
// damaged one is still known for one.
func isIndex(name string) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() { // what is read of a pipe is gone
		return false
	}
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	has := func(text string, at int64) bool {
		got := make([]byte, len(text))
		f.ReadAt(got, at)
		return string(got) == text
	}
	const boltMagic, boltMagicAt = "\xed\xda\x0c\xed", 16
	return has(boltMagic, boltMagicAt) || has(magic, info.Size()-int64(len(magic)))
}

// readTrailer also checks the whole file against it, if that has at most limit bytes.
func readTrailer(f *os.File, limit int64) (t trailer, err error) {
	info, err := f.Stat()
	if err != nil {
		return t, err
	}
	var b [trailerSize]byte
	t.size = info.Size() - int64(trailerSize)
	if _, err := f.ReadAt(b[:], max(t.size, 0)); err != nil && err != io.EOF {
		return t, err
	}
	switch v := be.Uint32(b[12:]); {
	case string(b[16:]) != magic:
		return t, fmt.Errorf("%w: it was cut short, or is no index", ErrDamaged)
	case v != version:
		return t, fmt.Errorf("the index has format version %d, and this release of robotsvm reads %d", v, version)
	case be.Uint64(b[:]) != uint64(t.size):
		return t, fmt.Errorf("%w: its size has changed", ErrDamaged)
	}
	if t.checksum = be.Uint32(b[8:]); t.size <= limit {
		if sum, err := checksumOf(f, t.size); err != nil {
			return t, err
		} else if sum != t.checksum {
			return t, fmt.Errorf("%w: it does not match its checksum", ErrDamaged)
		}
	}
	return t, nil
}

func checksumOf(f *os.File, size int64) (uint32, error) {
	h := crc32.New(castagnoli)
	_, err := io.CopyBuffer(h, io.NewSectionReader(f, 0, size), make([]byte, 128<<10))
	return h.Sum32(), err
}

// openTable checks the whole file first, if that has at most limit bytes.
func openTable(name string, limit int64) (*table, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return newTable(f, limit)
}

// newTable takes f over.
func newTable(f *os.File, limit int64) (*table, error) {
	t := &table{name: f.Name()}
	err := t.guarded(func() (err error) {
		if t.trailer, err = readTrailer(f, limit); err != nil {
			return err
		}
		t.db, err = bbolt.Open(t.name, 0, &bbolt.Options{OpenFile: opener(f), ReadOnly: true, Timeout: time.Second, NoStatistics: true})
		return err
	})
	if err == nil {
		// bbolt falls back on the transaction before the last, which lacks this entry.
		err = t.view(func(c *cursor) error { c.find([]byte(lastKey)); return nil })
	}
	if err != nil {
		if f.Close(); t.db != nil {
			t.db.Close()
		}
		return nil, err
	}
	return t, nil
}

func (t *table) close() error {
	if t.temporary {
		defer os.Remove(t.name)
	}
	return t.db.Close()
}

// guarded names the file in f's error, and takes a panic for damage.
func (t *table) guarded(f func() error) error {
	if err := mapped.Guard(ErrDamaged, f); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	return nil
}

// A cursor stands on an entry that has been checked. It panics on damage.
type cursor struct {
	*bbolt.Cursor
	key, value []byte
	place      uint64
}

func (t *table) view(f func(c *cursor) error) error {
	return t.guarded(func() error {
		return t.db.View(func(tx *bbolt.Tx) error { return f(&cursor{Cursor: tx.Bucket(bucket).Cursor()}) })
	})
}

func (c *cursor) land(key, value []byte) {
	if len(value) < 5 || be.Uint32(value) != entryChecksum(key, value[4:]) {
		panic("an entry does not match its checksum")
	}
	place, n := binary.Uvarint(value[4:])
	c.key, c.value, c.place = key, value[4+n:], place
}

func entryChecksum(key, rest []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, rest)
}

const missing = "an entry is missing"

// find moves c to the entry with a key that must be there.
func (c *cursor) find(key []byte) {
	if c.land(c.Seek(key)); !bytes.Equal(c.key, key) {
		panic(missing)
	}
}

// seek moves c to the last entry before key.
func (c *cursor) seek(key []byte) {
	c.Seek(key)
	if c.land(c.Prev()); bytes.Compare(c.key, key) >= 0 {
		panic(missing)
	}
}

func (c *cursor) next() {
	want := c.place + 1
	if c.land(c.Next()); c.place != want {
		panic(missing)
	}
}

// scan calls f with the rest of each key that starts with prefix.
func (t *table) scan(prefix []byte, f func(rest []byte)) error {
	return t.view(func(c *cursor) error {
		c.seek(prefix)
		for c.next(); bytes.HasPrefix(c.key, prefix); c.next() {
			f(c.key[len(prefix):])
		}
		if bytes.Compare(c.key, prefix) < 0 {
			panic(missing)
		}
		return nil
	})
}

func (t *table) body(file FileID) (body []byte, err error) {
	err = t.view(func(c *cursor) (err error) {
		c.find(appendBodyKey(nil, file))
		body, err = s2.Decode(nil, c.value)
		return err
	})
	return body, err
}

// eachEntry checks a whole index, and calls f for each of its entries.
func eachEntry(name string, f func(key, value []byte) error) error {
	// Mapped pages count as the process's memory, so the file is mapped anew now and then.
	const stretch = 16 << 20
	var first trailer
	for from, limit := []byte(firstKey+"\x00"), int64(math.MaxInt64); string(from) != lastKey; limit = 0 {
		t, err := openTable(name, limit)
		if err != nil {
			return err
		}
		err = t.view(func(c *cursor) error {
			if first = cmp.Or(first, t.trailer); t.trailer != first {
				return errors.New("the index was replaced while it was read")
			}
			c.seek(from)
			c.next()
			for n := 0; n < stretch && string(c.key) != lastKey; c.next() {
				if err := f(c.key, c.value); err != nil {
					return err
				}
				n += len(c.key) + len(c.value)
			}
			from = bytes.Clone(c.key)
			return nil
		})
		if err := cmp.Or(err, t.close()); err != nil {
			return err
		}
	}
	return nil
}
