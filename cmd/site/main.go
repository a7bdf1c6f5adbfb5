// Site builds the web page as a static site, whose engine runs in the browser as
// WebAssembly. Run it in a clone, and serve the folder with any web server:
//
//	go run ./cmd/site DIR
package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/robotsvm/robotsvm/cmd/internal/page/assets"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/site DIR")
		os.Exit(2)
	}
	if err := build(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "site:", err)
		os.Exit(2)
	}
}

func build(dir string) error {
	// The check keeps index.html and the rest from replacing a user's own.
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		if _, err := os.Stat(filepath.Join(dir, "robotsvm.wasm")); err != nil {
			return fmt.Errorf("%s is not empty, and holds no earlier build", dir)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	compile := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(dir, "robotsvm.wasm"),
		"github.com/robotsvm/robotsvm/cmd/internal/page/wasm")
	compile.Env, compile.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := compile.Run(); err != nil {
		return err
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	// The loader must be that of the toolchain that built the engine.
	if err := copyFiles(dir, os.DirFS(strings.TrimSpace(string(goroot))), "lib/wasm/wasm_exec.js"); err != nil {
		return err
	}
	return copyFiles(dir, assets.FS, "common/*", "static/*")
}

func copyFiles(dir string, from fs.FS, patterns ...string) error {
	for _, pattern := range patterns {
		names, _ := fs.Glob(from, pattern) // the patterns are valid
		if len(names) == 0 {
			return fmt.Errorf("there is no %s", pattern)
		}
		for _, name := range names {
			data, err := fs.ReadFile(from, name)
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, path.Base(name)), data, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}
