package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm/cmd/internal/printable"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/word"
)

// stdinName stands for standard input where a file is named.
const stdinName = "-"

func open(cmd *cobra.Command, name string) (io.ReadCloser, error) {
	if name == stdinName {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	f, err := os.Open(name)
	if err != nil && strings.Contains(name, "://") {
		return nil, fmt.Errorf("%s is no file, and robotsvm fetches nothing: download it first", name)
	}
	return f, err
}

// readsStdinOnce returns an error if two of the names stand for standard input, which the second would find empty.
func readsStdinOnce(names []string) error {
	if i := slices.Index(names, stdinName); i >= 0 && slices.Contains(names[i+1:], stdinName) {
		return errors.New("only one input can come from standard input")
	}
	return nil
}

// readFile reads a file up to one byte past limit, which is enough to refuse it.
func readFile(cmd *cobra.Command, name string, limit int) ([]byte, error) {
	f, err := open(cmd, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(limit)+1))
}

// readJSON reads a file of at most limit bytes as UTF-8.
func readJSON(cmd *cobra.Command, name string, limit int) ([]byte, error) {
	data, err := readFile(cmd, name, limit)
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fmt.Errorf("the input is over %d bytes", limit)
	}
	return io.ReadAll(lines.Decode(bytes.NewReader(data)))
}

// An output buffers what a command prints.
type output struct {
	w   io.Writer
	buf []byte
}

func (o *output) flush() error {
	_, err := o.w.Write(o.buf)
	o.buf = o.buf[:0]
	return err
}

// printf adds a line, with control characters escaped.
func (o *output) printf(format string, args ...any) {
	o.buf = append(printable.Append(o.buf, fmt.Sprintf(format, args...)), '\n')
}

// json adds v as one line of JSON.
func (o *output) json(v any) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // we print only plain structs
	}
	o.buf = append(printable.AppendJSON(o.buf, strings.TrimSuffix(line.String(), "\n")), '\n')
}

// eachLine calls f for each line of r that is not blank, trimmed and valid only
// during the call. It flushes o before each wait, so that it can be typed at. A
// line past limit is an error, unless tooLong is there to be told.
func (o *output) eachLine(r io.Reader, limit int, f func(line string), tooLong func(error)) error {
	const flushAt = 64 << 10
	reader := lines.NewReader(r, limit)
	for batch := []byte(nil); ; {
		var err error
		batch, err = reader.Batch(batch, 0)
		if _, long := errors.AsType[lines.TooLongError](err); long && tooLong != nil {
			tooLong(err)
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("standard input: %w", err)
		}
		for line, rest := "", word.String(batch); rest != ""; {
			line, rest = lines.Cut(rest)
			if line = strings.TrimSpace(line); line != "" {
				f(line)
			}
			if len(o.buf) >= flushAt || rest == "" {
				if err := o.flush(); err != nil {
					return err
				}
			}
		}
	}
}
