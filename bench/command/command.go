// Package command runs other programs for the harness and the fuzz kit, so that an
// interrupt leaves neither processes nor files behind.
package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// Main calls run with a context that ends at an interrupt. If run fails, it exits: with 1
// if the error is found, which is what the program looks for, and otherwise with 2.
func Main(name string, found error, run func(ctx context.Context, args []string) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	switch err := run(ctx, os.Args[1:]); {
	case errors.Is(err, found):
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	case err != nil:
		if ctx.Err() != nil {
			err = errors.New("interrupted")
		}
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(2)
	}
}

// New returns a command that is killed when ctx ends. On Unix, so is all that it has started.
func New(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = 5 * time.Second
	isolate(cmd)
	return cmd
}

// Output runs a program and returns what it printed, trimmed. An error includes
// what it wrote to standard error.
func Output(ctx context.Context, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := New(ctx, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}

// InTempDir calls work with a new folder, and then removes it. Until then it is also
// the temporary folder of child processes, which cannot tidy up if they are killed.
func InTempDir(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "robotsvm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"TMPDIR", "GOTMPDIR"} {
		defer os.Setenv(name, os.Getenv(name)) // empty is as good as unset
		os.Setenv(name, dir)
	}
	return work(dir)
}
