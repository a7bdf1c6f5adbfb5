// Package filter passes lists of URLs through stored robots.txt files, on all
// cores, in input order and in memory that does not grow with the list.
package filter

import (
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/robotsvm/robotsvm/internal/lines"
)

const (
	batchSize = 256 << 10
	maxRow    = 16 << 20
)

// A Filter holds the settings and the counts of one job.
type Filter struct {
	Store *Store
	// Field, if set, makes rows JSON objects with the URL in the member of this name.
	Field string
	// Annotate prints every row, after its verdict, reason and line.
	Annotate bool
	// AllowUnknown passes the rows of origins that have no stored file.
	AllowUnknown bool
	// Escape writes the control characters of rows as escapes.
	Escape bool
	// BadRow is told of each row that has no usable URL, in order.
	BadRow func(line int64, err error)

	Counts Counts
}

// Counts are rows by outcome. Blank lines are no rows.
type Counts struct {
	Allowed, Disallowed, Unknown, Bad int64
}

// Summary returns the counts so far as a sentence.
func (f *Filter) Summary() string {
	c, unknown := f.Counts, "held back"
	if f.AllowUnknown {
		unknown = "passed"
	}
	summary := fmt.Sprintf("%d rows: %d allowed, %d disallowed, %d with no stored robots.txt (%s), %d bad; %d distinct files compiled",
		c.Allowed+c.Disallowed+c.Unknown+c.Bad, c.Allowed, c.Disallowed, c.Unknown, unknown, c.Bad, f.Store.compiled.Load())
	if n := f.Store.truncated.Load(); n > 0 {
		summary += fmt.Sprintf(", %d of them cut at a size limit", n)
	}
	return summary
}

// A batch is rows on their way from the reader, through a worker, to the writer.
type batch struct {
	in, out []byte
	done    chan struct{}
	tally
}

// A tally is what came of a batch.
type tally struct {
	Counts
	lines int64
	bad   []badRow
	err   error // ends the job, after out is written
}

type badRow struct {
	line int64 // within the batch
	err  error
}

// Apply filters one list, which may be packed with gzip or zstd.
func (f *Filter) Apply(list io.Reader, out io.Writer) error {
	plain, err := decompress(list)
	if err != nil {
		return err
	}
	workers := runtime.GOMAXPROCS(0)
	batches := 2*workers + 2 // all the memory there is
	free, todo, ordered := make(chan *batch, batches), make(chan *batch, batches), make(chan *batch, batches)
	defer close(free) // stops the reader, and it the workers
	for range batches {
		free <- &batch{in: make([]byte, 0, 2*batchSize), done: make(chan struct{}, 1)}
	}
	go func() {
		defer plain.Close()
		read(lines.NewReader(plain, maxRow), free, todo, ordered)
	}()
	for range workers {
		go func() {
			w := worker{Filter: f}
			for b := range todo {
				w.process(b)
				b.done <- struct{}{}
			}
		}()
	}

	var line int64
	for b := range ordered {
		<-b.done
		if _, err := out.Write(b.out); err != nil {
			return err
		}
		for _, row := range b.bad {
			f.BadRow(line+row.line, row.err)
		}
		line += b.lines
		c := &f.Counts
		*c = Counts{c.Allowed + b.Allowed, c.Disallowed + b.Disallowed, c.Unknown + b.Unknown, c.Bad + b.Bad}
		if b.err != nil {
			return fmt.Errorf("after line %d: %w", line, b.err)
		}
		free <- b
	}
	return nil
}

func read(r *lines.Reader, free <-chan *batch, todo, ordered chan<- *batch) {
	defer close(todo)
	defer close(ordered)
	for b := range free {
		var err error
		if b.in, err = r.Batch(b.in, batchSize); err == io.EOF {
			return
		}
		b.tally = tally{bad: b.bad[:0], err: err}
		todo <- b
		ordered <- b
		if err != nil && !isTooLong(err) {
			return
		}
	}
}

func isTooLong(err error) bool {
	_, ok := errors.AsType[lines.TooLongError](err)
	return ok
}
