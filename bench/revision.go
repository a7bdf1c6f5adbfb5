package main

// This file builds the harness at a revision, and reads the samples that it gives.

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/perf/benchfmt"

	"github.com/robotsvm/robotsvm/bench/command"
)

// A revision is a commit or the working tree, with the samples that it gave.
type revision struct {
	label  string // has the commit's id
	dir    string // of its source
	binary string
	names  []string // of its measures, in order of first appearance
	cells  map[string]*cell
}

func git(ctx context.Context, args ...string) (string, error) {
	return command.Output(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
}

// resolve returns the short id of the commit that name stands for.
func resolve(ctx context.Context, name string) (string, error) {
	id, err := git(ctx, "rev-parse", "--verify", "--short", "--end-of-options", name+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("this repository has no commit %q; to get one, run git fetch --depth=1 origin BRANCH and name FETCH_HEAD", name)
	}
	return id, nil
}

// export copies a commit's files to dir. Unlike a clone, that needs neither its history nor a branch that leads to it.
func export(ctx context.Context, root, commit, dir string) error {
	if _, err := git(ctx, "-C", root, "archive", "-0", "-o", dir+".zip", commit); err != nil {
		return err
	}
	files, err := zip.OpenReader(dir + ".zip")
	if err != nil {
		return err
	}
	defer files.Close()
	return os.CopyFS(dir, files)
}

// build never changes go.mod, so a missing package is an error, and not a question for the module proxy.
// The same source gives the same binary wherever it lies.
func (r *revision) build(ctx context.Context, tags string) error {
	cmd := command.New(ctx, "go", "build", "-C", r.dir, "-mod=readonly", "-trimpath", "-buildvcs=false", "-tags=compare,"+tags, "-o", r.binary, "./bench")
	cmd.Env = append(os.Environ(), "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s does not build: %w: %s", r.label, err, bytes.TrimSpace(out))
	}
	return nil
}

// buildWith builds r with the harness of other, so that both do the same work. If that
// fails, it builds r with its own, and says so.
func (r *revision) buildWith(ctx context.Context, other *revision, tags string) (own bool, err error) {
	harness, aside := filepath.Join(r.dir, "bench"), r.dir+".bench"
	if err := os.Rename(harness, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if err := os.CopyFS(harness, os.DirFS(filepath.Join(other.dir, "bench"))); err != nil {
		return false, err
	}
	if err = r.build(ctx, tags); err == nil || os.RemoveAll(harness) != nil || os.Rename(aside, harness) != nil {
		return false, err
	}
	return true, r.build(ctx, tags)
}

var cellName = regexp.MustCompile(`^Robots/workload=(.*)/measure=(.*)/engine=(.*)$`)

// read adds the samples that writeResults wrote.
func (r *revision) read(results io.Reader) error {
	if r.cells == nil {
		r.cells = map[string]*cell{}
	}
	reader := benchfmt.NewReader(results, r.label)
	for reader.Scan() {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		name, v := result.Name.String(), result.Values[0]
		if v.OrigUnit != "" { // the reader has turned nanoseconds into seconds
			v.Value, v.Unit = v.OrigValue, v.OrigUnit
		}
		if m := cellName.FindStringSubmatch(name); m != nil {
			if r.cells[name] == nil {
				r.names = append(r.names, name)
				r.cells[name] = &cell{workload: m[1], measure: m[2], engine: &engine{name: m[3]}, unit: v.Unit}
			}
			r.cells[name].samples = append(r.cells[name].samples, v.Value)
		}
	}
	return reader.Err()
}
