package boltstore

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"
)

func mustOpen(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func writeFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "db")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestFileOfVersion1 must pass in every release.
func TestFileOfVersion1(t *testing.T) {
	sample, err := os.ReadFile("testdata/version-1.db")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile("../testdata/record-1")
	s := mustOpen(t, writeFile(t, sample))
	if got, err := s.Get(t.Context(), "https://example.com"); got == nil || !bytes.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOtherFilesAreRefusedAndKept(t *testing.T) {
	database := func(bucket, version string) []byte {
		path := writeFile(t, nil)
		db, _ := bbolt.Open(path, 0o666, nil)
		db.Update(func(tx *bbolt.Tx) error {
			b, _ := tx.CreateBucket([]byte(bucket))
			return b.Put(versionKey, []byte(version))
		})
		db.Close()
		content, _ := os.ReadFile(path)
		return content
	}
	for want, content := range map[string][]byte{
		`format version "2"`: database("meta", "2"), "another program's": database("users", "1"), "invalid database": []byte("User-agent: *\n"),
	} {
		path := writeFile(t, content)
		_, err := Open(path)
		if after, _ := os.ReadFile(path); !strings.Contains(fmt.Sprint(err), want) || !bytes.Equal(after, content) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	path := writeFile(t, nil)
	mustOpen(t, path)
	if _, err := Open(path); !strings.Contains(fmt.Sprint(err), "open already") {
		t.Errorf("got %v", err)
	}
}

func TestExpiredValuesAreRemoved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := writeFile(t, nil)
		for day := range 40 { // each process is too brief to sweep the whole file
			s := mustOpen(t, path)
			s.db.NoSync = true
			for i := range 20 {
				s.Put(t.Context(), fmt.Sprint(crc32.ChecksumIEEE([]byte{byte(day), byte(i)})), []byte("x"), 10*24*time.Hour)
			}
			s.db.View(func(tx *bbolt.Tx) error {
				if n, live := tx.Bucket(valuesBucket).Stats().KeyN, 20*min(day+1, 10); n < live || n > live*5/4 {
					t.Errorf("day %d: %d values, of which %d are live", day, n, live)
				}
				return nil
			})
			s.Close()
			time.Sleep(24 * time.Hour)
		}
	})
}

// TestDamagedFile cuts the file at each page, and wipes or scrambles each. That may
// cause errors and wrong values, which the Cache finds, but no panic or hang.
func TestDamagedFile(t *testing.T) {
	path := writeFile(t, nil)
	s := mustOpen(t, path)
	s.db.NoSync = true
	for i := range 60 {
		s.Put(t.Context(), fmt.Sprint(i), bytes.Repeat([]byte("x"), 500), time.Hour)
	}
	size := s.db.Info().PageSize
	s.Close()
	whole, _ := os.ReadFile(path)
	whole = whole[:(len(bytes.TrimRight(whole, "\x00"))/size+1)*size]
	random, failures := rand.NewChaCha8([32]byte{}), 0
	for at := size; at < len(whole); at += size {
		wiped, scrambled := slices.Clone(whole), slices.Clone(whole)
		clear(wiped[at : at+size])
		random.Read(scrambled[at+16 : at+size])
		for _, content := range [][]byte{whole[:at], wiped, scrambled} {
			s, err := Open(writeFile(t, content))
			if err == nil {
				s.db.NoSync = true
				for i := 0; i < 60; i += 3 {
					_, getErr := s.Get(t.Context(), fmt.Sprint(i))
					err = errors.Join(err, getErr, s.Put(t.Context(), fmt.Sprint(i), nil, time.Hour))
				}
				s.Close()
			}
			if err != nil {
				failures++
			}
		}
	}
	if failures < 20 {
		t.Errorf("only %d files gave an error", failures)
	}
}
