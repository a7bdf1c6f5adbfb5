package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/robotsvm/robotsvm/cmd/internal/filter"
)

// A progress shows on a terminal how many of many lists are done, or how much of one.
// The zero progress shows nothing.
type progress struct {
	bar     *progressbar.ProgressBar
	byBytes bool
	started int
}

func newProgress(cmd *cobra.Command, shards []filter.Shard, wanted bool) *progress {
	if !wanted || !isTerminal(cmd.ErrOrStderr()) {
		return new(progress)
	}
	total, byBytes := int64(len(shards)), len(shards) == 1
	if info, err := os.Stat(shards[0].Path); byBytes && err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		total = info.Size()
	} else if byBytes {
		total = -1
	}
	return &progress{byBytes: byBytes, bar: progressbar.NewOptions64(total, progressbar.OptionSetWriter(cmd.ErrOrStderr()),
		progressbar.OptionShowBytes(byBytes), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())}
}

// follow takes the next list.
func (p *progress) follow(list io.Reader) io.Reader {
	if p.bar != nil && p.byBytes {
		if f, ok := list.(*os.File); ok {
			return followedFile{f, p.bar}
		}
		return io.TeeReader(list, p.bar)
	} else if p.bar != nil {
		p.bar.Set(p.started)
		p.started++
	}
	return list
}

// A followedFile can still be read at any place, as Parquet is.
type followedFile struct {
	*os.File
	bar *progressbar.ProgressBar
}

func (f followedFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	f.bar.Add(n)
	return n, err
}

func (p *progress) clear() {
	if p.bar != nil {
		p.bar.Clear()
	}
}

func (p *progress) finish() {
	if p.bar != nil {
		p.bar.Finish()
		p.bar = nil
	}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
