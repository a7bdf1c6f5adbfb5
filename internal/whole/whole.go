// Package whole writes files that appear whole or not at all, even after a crash.
package whole

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	draftSuffix = ".tmp"
	randomLen   = 10

	// TempPattern names temporary files, for os.CreateTemp.
	TempPattern = ".robotsvm.*" + draftSuffix
)

// Write has fill write a hidden draft beside path, which takes its place if all
// goes well. Only a process that is killed leaves the draft behind.
func Write(path string, fill func(draft *os.File) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is no regular file, and would be replaced by one", path)
	}
	dir, name := filepath.Split(path)
	draft, err := os.OpenFile(filepath.Join(dir, "."+name+"."+rand.Text()[:randomLen]+draftSuffix), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	if err = fill(draft); err == nil {
		err = draft.Sync()
	}
	if err := cmp.Or(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// DraftOf reports whether name is that of a draft, and of which file in its folder.
func DraftOf(name string) (file string, ok bool) {
	rest, ok := strings.CutSuffix(name, draftSuffix)
	end := len(rest) - randomLen - 1
	if !ok || end < 1 || rest[0] != '.' || rest[end] != '.' {
		return "", false
	}
	return rest[1:end], true
}

// RemoveDrafts removes from dir those of the chosen files. If one of them is still being
// written, that Write fails.
func RemoveDrafts(dir string, chosen func(path string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if name, ok := DraftOf(e.Name()); ok && chosen(filepath.Join(dir, name)) {
			os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

// A Scratch is a temporary file. Where the system allows it, the file has no name
// from the start, so that even a process that is killed leaves nothing.
type Scratch struct{ *os.File }

// NewScratch makes a Scratch in dir, or with "" in os.TempDir.
func NewScratch(dir string) (Scratch, error) {
	f, err := os.CreateTemp(dir, TempPattern)
	if err == nil {
		os.Remove(f.Name())
	}
	return Scratch{f}, err
}

// Close closes and removes the file.
func (s Scratch) Close() error {
	defer os.Remove(s.Name())
	return s.File.Close()
}
