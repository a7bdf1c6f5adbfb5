package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// readSeeds reads the files NAME/corpus/* in dir, as go-fuzz lays them out. The
// folder may also be one NAME itself.
func readSeeds(dir string) (seeds [][]byte, err error) {
	root := os.DirFS(dir)
	for _, pattern := range []string{"*/corpus/*", "corpus/*"} {
		names, err := fs.Glob(root, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if info, err := fs.Stat(root, name); err == nil && info.IsDir() {
				continue
			}
			seed, err := fs.ReadFile(root, name)
			if err != nil {
				return nil, err
			}
			seeds = append(seeds, seed)
		}
	}
	if len(seeds) == 0 {
		return nil, fmt.Errorf("%s has no files NAME/corpus/* or corpus/*", dir)
	}
	return seeds, nil
}

// writeSeeds puts seeds into a target's cache folder, in the fuzzer's own format.
// Unlike a seed that a target adds, one that fails from there is minimized and saved.
func writeSeeds(dir string, seeds [][]byte) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, seed := range seeds {
		entry := fmt.Appendf(nil, "go test fuzz v1\n[]byte(%q)\n", seed)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%.8x", sha256.Sum256(entry))), entry, 0o666); err != nil {
			return err
		}
	}
	return nil
}
