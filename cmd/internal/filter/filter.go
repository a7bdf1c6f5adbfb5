// Package filter passes lists of URLs through an index of robots.txt files, on all
// cores, in input order and in memory that grows with neither.
package filter

import (
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/list"
	"github.com/robotsvm/robotsvm/index"
	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/usage"
)

// Settings are all that decides what comes of a list, beside the index.
type Settings struct {
	// Agents are product tokens, or "*" for a crawler that no group names. A row
	// passes only if all may fetch it, and none is told no for one of Uses.
	Agents  []string         `json:"agents"`
	Uses    []usage.Use      `json:"usage,omitempty"`
	Dialect robotsvm.Dialect `json:"dialect"`
	MaxSize int              `json:"maxSize"`
	// AllowUnknown passes the rows of origins that have no stored file.
	AllowUnknown bool `json:"allowUnknown"`
	// Annotate prints every row, after its verdict, reason and line.
	Annotate bool        `json:"annotate"`
	Format   list.Format `json:"format,omitzero"`
	Field    string      `json:"field,omitzero"`
}

// A Filter is one job, which may take many lists.
type Filter struct {
	Settings
	// BadRow is told of each row that has no usable URL, in order.
	BadRow func(list string, line int64, err error)

	index *index.Index
	cache *cache
}

// Open starts a job on sources as index.Config.Open takes them. Compiled programs
// take up to cacheSize bytes.
func Open(s Settings, sources []string, cacheSize int) (*Filter, error) {
	crawlers, err := newCrawlers(s)
	if err != nil {
		return nil, err
	}
	x, err := index.Config{Dialect: s.Dialect, MaxSize: s.MaxSize}.Open(sources...)
	if err != nil {
		return nil, err
	}
	return &Filter{Settings: s, BadRow: func(string, int64, error) {}, index: x, cache: newCache(x, crawlers, cacheSize)}, nil
}

// Close closes the index.
func (f *Filter) Close() error { return f.index.Close() }

func (f *Filter) listOptions() list.Options {
	return list.Options{Format: f.Format, Field: f.Field, IsValid: func(url string) bool {
		_, ok := origin.Key(url)
		return ok
	}}
}

// A batch is rows on their way from the reader, through a worker, to the writer.
type batch struct {
	list.Batch
	out   []byte
	bad   []list.Row
	lines int64
	err   error // ends the job, after out is written
	done  chan struct{}
}

// Apply filters one list into out.
func (f *Filter) Apply(file io.Reader, name string, out *Output) (Summary, error) {
	r, err := list.Open(file, name, f.listOptions())
	if err != nil {
		return Summary{}, err
	}
	w, err := out.start(r, f.Annotate)
	if err != nil {
		r.Close()
		return Summary{}, err
	}

	workers := make([]worker, runtime.GOMAXPROCS(0))
	batches := 2*len(workers) + 2 // all the memory there is
	free, todo, ordered := make(chan *batch, batches), make(chan *batch, batches), make(chan *batch, batches)
	for range batches {
		free <- &batch{done: make(chan struct{}, 1)}
	}
	go func() {
		read(r, free, todo, ordered)
		for range free { // until the writer is done with r too
		}
		r.Close()
	}()
	stop := make(chan struct{})
	var working sync.WaitGroup
	for i := range workers {
		workers[i] = worker{Filter: f, printer: w.printer, tally: newTally(len(f.Agents))}
		working.Go(func() { workers[i].run(todo, stop) })
	}
	if err = f.write(w, name, ordered, free); err == nil {
		err = w.Close()
	}
	close(free) // the reader is not waited for, as it may be waiting for a pipe
	close(stop)
	working.Wait()
	summary := NewSummary(f.Settings)
	for i := range workers {
		summary.addTally(&workers[i].tally)
	}
	return summary, err
}

func read(r *list.Reader, free <-chan *batch, todo, ordered chan<- *batch) {
	defer close(ordered)
	for b := range free {
		err := r.Next(&b.Batch)
		if err == io.EOF {
			return
		}
		b.out, b.bad, b.lines, b.err = b.out[:0], b.bad[:0], 0, err
		if ordered <- b; err != nil {
			b.done <- struct{}{}
			return
		}
		todo <- b
	}
}

func (f *Filter) write(w io.Writer, name string, ordered <-chan *batch, free chan<- *batch) error {
	var line int64
	for b := range ordered {
		<-b.done
		if _, err := w.Write(b.out); err != nil {
			return err
		}
		for _, row := range b.bad {
			f.BadRow(name, line+row.Line, row.Err)
		}
		if line += b.lines; b.err != nil {
			return fmt.Errorf("after line %d: %w", line, b.err)
		}
		free <- b
	}
	return nil
}
