package main

import (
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

// withSeeds has seeds in a target's cache folder while run lasts, in the fuzzer's own format.
// Unlike a seed that a target adds, one that fails from there is minimized and saved. They
// must not stay, or every later run would start by trying them all.
func withSeeds(dir string, seeds [][]byte, run func() error) error {
	const prefix = "seed-"
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	remove := func() {
		names, _ := fs.Glob(os.DirFS(dir), prefix+"*")
		for _, name := range names {
			os.Remove(filepath.Join(dir, name))
		}
	}
	remove() // those of a run that was killed
	defer remove()
	for i, seed := range seeds {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(prefix, i)), fmt.Appendf(nil, "go test fuzz v1\n[]byte(%q)\n", seed), 0o666); err != nil {
			return err
		}
	}
	return run()
}
