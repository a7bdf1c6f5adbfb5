// Package boltstore keeps a crawl.Cache's files in one file on disk, so that they
// survive a restart. One process has the file open at a time. A Put that has returned
// is on disk, and a crash at any point leaves the file usable.
package boltstore

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/robotsvm/robotsvm/internal/mapped"
)

// The file is a bbolt database. In its bucket "values", each value follows its
// expiry: Unix milliseconds in 8 bytes, big-endian. Its bucket "meta" has the
// "version" of this layout, and the key at which the "sweep" for expired values goes on.
const (
	version    = "1"
	expirySize = 8
)

var valuesBucket, metaBucket, versionKey, sweepKey = []byte("values"), []byte("meta"), []byte("version"), []byte("sweep")

// sweepRate is how many values are checked for each that is written. About one
// in that many is then expired and not yet removed.
const sweepRate = 4

// A Store is an open file. It is a crawl.Store.
type Store struct {
	db      *bbolt.DB
	writing sync.Mutex

	mu     sync.Mutex
	next   *batch               // the Puts that the next transaction writes
	claims map[string]time.Time // to their ends; they are not stored, as no other process can be waiting
}

// A batch shares a transaction, and so a wait for the disk, among Puts.
type batch struct {
	values map[string][]byte
	err    error
}

// Open opens the file at path, and creates it if there is none.
func Open(path string) (*Store, error) {
	s := &Store{claims: map[string]time.Time{}}
	err := guarded(func() (err error) {
		if s.db, err = bbolt.Open(path, 0o666, &bbolt.Options{Timeout: time.Second, FreelistType: bbolt.FreelistMapType}); err != nil {
			return err
		}
		return s.update(prepare)
	})
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = errors.New("it is open already, in this process or another")
	}
	if err == nil {
		return s, nil
	} else if s.db != nil {
		s.db.Close()
	}
	return nil, fmt.Errorf("robots.txt store %s: %w", path, err)
}

func prepare(tx *bbolt.Tx) error {
	if meta := tx.Bucket(metaBucket); meta != nil {
		if v := string(meta.Get(versionKey)); v != version {
			return fmt.Errorf("it has format version %.20q, and this release of robotsvm reads %s", v, version)
		}
		return nil
	}
	if name, _ := tx.Cursor().First(); name != nil {
		return errors.New("it is another program's database")
	}
	meta, err := tx.CreateBucket(metaBucket)
	if err == nil {
		_, err = tx.CreateBucket(valuesBucket)
	}
	if err != nil {
		return err
	}
	return meta.Put(versionKey, []byte(version))
}

var errDamaged = errors.New("the file is damaged, and can be deleted")

func guarded(f func() error) error { return mapped.Guard(errDamaged, f) }

// update is bbolt's Update, whose own way to roll back reads the file again, and
// keeps its lock for good if that is damaged.
func (s *Store) update(change func(*bbolt.Tx) error) error {
	return guarded(func() error {
		tx, err := s.db.Begin(true)
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if err := change(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// Close closes the file. Close the Cache first.
func (s *Store) Close() error { return s.db.Close() }

// Get returns the value of key, or nil if there is none or it has expired.
func (s *Store) Get(_ context.Context, key string) (value []byte, err error) {
	err = guarded(func() error {
		return s.db.View(func(tx *bbolt.Tx) error {
			if v := tx.Bucket(valuesBucket).Get([]byte(key)); !isExpired(v, time.Now()) {
				value = bytes.Clone(v[expirySize:])
			}
			return nil
		})
	})
	return value, err
}

func isExpired(v []byte, now time.Time) bool {
	return len(v) < expirySize || int64(binary.BigEndian.Uint64(v)) <= now.UnixMilli()
}

// Put sets the value of key, to expire after keep. It also removes a few expired values.
func (s *Store) Put(_ context.Context, key string, value []byte, keep time.Duration) error {
	if key == "" || len(key) > bbolt.MaxKeySize { // or it would fail the others in its batch
		return fmt.Errorf("a key of %d bytes", len(key))
	}
	value = append(binary.BigEndian.AppendUint64(nil, uint64(time.Now().Add(keep).UnixMilli())), value...)
	s.mu.Lock()
	if s.next == nil {
		s.next = &batch{values: map[string][]byte{}}
	}
	b := s.next
	b.values[key] = value
	s.mu.Unlock()

	// The first of a batch to get here writes it. bbolt's own Batch would make a lone
	// Put wait, and writes on a goroutine that guarded cannot cover.
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	first := s.next == b
	if first {
		s.next = nil
	}
	s.mu.Unlock()
	if first {
		b.err = s.update(b.write)
	}
	return b.err
}

func (b *batch) write(tx *bbolt.Tx) error {
	values := tx.Bucket(valuesBucket)
	for key, value := range b.values {
		if err := values.Put([]byte(key), value); err != nil {
			return err
		}
	}
	return sweep(tx, sweepRate*len(b.values))
}

// sweep removes the expired among the next n values.
func sweep(tx *bbolt.Tx, n int) error {
	values, meta, now := tx.Bucket(valuesBucket), tx.Bucket(metaBucket), time.Now()
	var expired [][]byte
	cursor := values.Cursor()
	key, v := cursor.Seek(meta.Get(sweepKey))
	for ; key != nil && n > 0; n-- {
		if isExpired(v, now) {
			expired = append(expired, key)
		}
		key, v = cursor.Next()
	}
	for _, key := range expired { // not on the way, which would make the cursor skip
		if err := values.Delete(key); err != nil {
			return err
		}
	}
	return meta.Put(sweepKey, bytes.Clone(key))
}

// Claim reports whether the caller is now the one to fetch key, among the Caches that share s.
func (s *Store) Claim(_ context.Context, key string, lease time.Duration) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if now.Before(s.claims[key]) {
		return false, nil
	}
	s.claims[key] = now.Add(lease)
	return true, nil
}

// Release ends the claim on key, if there is one.
func (s *Store) Release(_ context.Context, key string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.claims, key)
	return nil
}
