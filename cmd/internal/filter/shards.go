package filter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/cmd/internal/list"
	"github.com/robotsvm/robotsvm/internal/walk"
	"github.com/robotsvm/robotsvm/internal/whole"
)

// A Shard is a list in a file.
type Shard struct {
	Path string
	Name string // of its output, within the output folder
}

// Shards returns the files that names stand for. A folder stands for all below it,
// but those with a name or in a folder that starts with '.' or '_', as in Spark,
// and those in the output folder.
func Shards(names []string, output string) (shards []Shard, err error) {
	for _, name := range names {
		if info, err := os.Stat(name); err != nil || !info.IsDir() {
			shards = append(shards, Shard{name, filepath.Base(name)})
			continue
		}
		before := len(shards)
		if err := walk.Files(name, func(path string, _ os.FileInfo) {
			inside, _ := filepath.Rel(name, path)
			parts := "/" + filepath.ToSlash(inside)
			if !strings.Contains(parts, "/.") && !strings.Contains(parts, "/_") && (output == "" || isWithin(name, output) || !isWithin(path, output)) {
				shards = append(shards, Shard{path, inside})
			}
		}); err != nil {
			return nil, err
		}
		if len(shards) == before {
			return nil, fmt.Errorf("%s holds no lists", name)
		}
	}
	return shards, nil
}

func isWithin(path, dir string) bool {
	path, _ = filepath.Abs(path)
	dir, _ = filepath.Abs(dir)
	inside, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(inside)
}

// A Folder takes the outputs of shards, each whole or not at all.
type Folder struct {
	dir string
}

// receiptDir lies beside outputs, and has a receipt for each. Data tools pass over it.
const receiptDir = ".robotsvm"

// A receipt says what an output was made from, and what came of it. It is there
// before the output is, so a file without one is not ours.
type receipt struct {
	Version int     `json:"version"`
	Job     job     `json:"job"`
	Size    int64   `json:"size"` // of the output
	Summary Summary `json:"summary"`
}

const receiptVersion = 1

type job struct {
	Index        string `json:"index"`
	InputSize    int64  `json:"inputSize"`
	InputChanged int64  `json:"inputChanged"` // nanoseconds since 1970
}

// NewFolder checks that each shard has an output of its own in dir, which is none of
// them, and clears away what a run that was killed left of those.
func NewFolder(dir string, shards []Shard) (*Folder, error) {
	inputs, byOutput, folders := fileSet{}, map[string]string{}, map[string]bool{}
	for _, s := range shards {
		info, err := os.Stat(s.Path)
		if err != nil {
			return nil, err
		} else if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is no regular file, so it has no name for an output", s.Path)
		}
		inputs.add(info)
	}
	for _, s := range shards {
		output := filepath.Join(dir, s.Name)
		if other, ok := byOutput[output]; ok {
			return nil, fmt.Errorf("%s and %s would both be written to %s; name a folder that holds them", other, s.Path, output)
		}
		if inputs.has(output) {
			return nil, fmt.Errorf("%s is an input, and would be overwritten", output)
		}
		byOutput[output], folders[filepath.Dir(output)] = s.Path, true
	}
	for folder := range folders {
		whole.RemoveDrafts(folder, func(path string) bool { return byOutput[path] != "" })
	}
	return &Folder{dir}, nil
}

// A fileSet knows files under any of their names.
type fileSet map[[2]int64][]os.FileInfo

func stamp(info os.FileInfo) [2]int64 { return [2]int64{info.Size(), info.ModTime().UnixNano()} }

func (s fileSet) add(info os.FileInfo) { s[stamp(info)] = append(s[stamp(info)], info) }

func (s fileSet) has(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(s[stamp(info)], func(member os.FileInfo) bool { return os.SameFile(member, info) })
}

// Write filters a shard into the folder. If an earlier run has done that, with the same
// settings, index and input, it only returns that run's summary, and says so.
func (d *Folder) Write(f *Filter, s Shard, file io.Reader) (_ Summary, wasDone bool, err error) {
	if f.Annotate && f.listOptions().FormatOf(s.Path) == list.Parquet {
		return Summary{}, false, errors.New("--annotate prints text, which cannot go under the name of a Parquet file; leave out --output")
	}
	info, err := os.Stat(s.Path)
	if err != nil {
		return Summary{}, false, err
	}
	output := filepath.Join(d.dir, s.Name)
	receiptPath := filepath.Join(filepath.Dir(output), receiptDir, filepath.Base(output)+".receipt")
	r := receipt{Version: receiptVersion, Job: job{f.index.Checksum(), info.Size(), info.ModTime().UnixNano()}}
	if old, err := os.Stat(output); err == nil {
		last, err := readReceipt(receiptPath)
		if errors.Is(err, fs.ErrNotExist) {
			return Summary{}, false, fmt.Errorf("%s is there already, and filter did not write it; remove it, or give another --output", output)
		} else if err != nil {
			return Summary{}, false, err
		}
		if last.Job == r.Job && last.Size == old.Size() && last.Summary.Settings.equal(f.Settings) {
			return last.Summary, true, nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(receiptPath), 0o777); err != nil {
		return Summary{}, false, err
	}
	err = whole.Write(output, func(draft *os.File) (err error) {
		if r.Summary, err = f.Apply(file, s.Path, &Output{Writer: draft, Coding: list.CodingOf(s.Name)}); err != nil {
			return err
		}
		if r.Size, err = draft.Seek(0, io.SeekCurrent); err != nil {
			return err
		}
		// An old output goes first, or after a crash the new receipt could vouch for it.
		if err := os.Remove(output); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return whole.Write(receiptPath, func(draft *os.File) error { return json.NewEncoder(draft).Encode(r) })
	})
	return r.Summary, false, err
}

func (s Settings) equal(other Settings) bool {
	a, _ := json.Marshal(s)
	b, _ := json.Marshal(other)
	return bytes.Equal(a, b)
}

func readReceipt(path string) (r receipt, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err = json.Unmarshal(data, &r); r.Version > receiptVersion {
		return r, fmt.Errorf("%s has format version %d, and this release of robotsvm reads %d", path, r.Version, receiptVersion)
	} else if err != nil {
		return receipt{}, nil // which fits no job
	}
	return r, nil
}
