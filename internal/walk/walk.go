// Package walk finds the files in a folder, at any depth.
package walk

import (
	"os"
	"path/filepath"
	"slices"
)

// Files calls visit for each file below dir, in the order of names. Unlike
// filepath.WalkDir it follows links, but not back to a folder that it is in.
func Files(dir string, visit func(path string, info os.FileInfo)) error {
	return walk(dir, nil, visit)
}

func walk(path string, above []os.FileInfo, visit func(string, os.FileInfo)) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.IsDir():
		visit(path, info)
		return nil
	case slices.ContainsFunc(above, func(dir os.FileInfo) bool { return os.SameFile(dir, info) }):
		return nil
	}
	entries, err := os.ReadDir(path)
	for i := 0; err == nil && i < len(entries); i++ {
		err = walk(filepath.Join(path, entries[i].Name()), append(above, info), visit)
	}
	return err
}
