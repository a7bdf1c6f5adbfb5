package main

// This file lets the harnesses of two revisions take their samples in turn. A shared machine's
// speed changes from one second to the next, so only samples that are neighbours in time compare well.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/robotsvm/robotsvm/bench/command"
)

// If turnEnv is set, a harness prints turnPrompt before each sample, and waits for a byte.
// One that does not know this does all its work in its first turn.
const (
	turnEnv    = "ROBOTSVM_BENCH_TURNS"
	turnPrompt = "my turn?"
)

func awaitTurn() {
	if os.Getenv(turnEnv) != "" {
		fmt.Println(turnPrompt)
		os.Stdin.Read(make([]byte, 1))
	}
}

// takeTurns runs the harness of each revision once, and adds their samples.
func takeTurns(ctx context.Context, revisions []*revision, args []string) error {
	var players []*player
	for _, r := range revisions {
		p := &player{cmd: command.New(ctx, r.binary, append(args, "-o", r.binary+".txt")...), revision: r}
		defer p.stop()
		players = append(players, p)
	}
	for slices.ContainsFunc(players, func(p *player) bool { return !p.done }) {
		for _, p := range players {
			if err := p.turn(); err != nil {
				return fmt.Errorf("%s: %w: %s", p.label, err, bytes.TrimSpace(p.stderr.Bytes()))
			}
		}
	}
	return nil
}

// A player is a revision's harness, which runs only in its turns.
type player struct {
	*revision
	cmd    *exec.Cmd
	in     io.Writer
	out    *bufio.Scanner
	stderr bytes.Buffer
	done   bool
}

// turn lets p run until it asks for another turn, or ends.
func (p *player) turn() error {
	if p.done {
		return nil
	}
	if p.cmd.Process != nil {
		p.in.Write([]byte{'\n'}) // if p has died, finish says why
	} else if err := p.start(); err != nil {
		return err
	}
	for p.out.Scan() {
		if p.out.Text() == turnPrompt {
			return nil
		}
	}
	return p.finish()
}

func (p *player) start() (err error) {
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), turnEnv+"=1"), &p.stderr
	if p.in, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	p.out = bufio.NewScanner(out)
	return p.cmd.Start()
}

// finish adds p's samples to its revision. They count even if p exits with 1, as it does
// for a sweep that is too steep: that must not stop the comparison with its fix.
func (p *player) finish() error {
	p.done = true
	failure := p.cmd.Wait()
	results, err := os.ReadFile(p.binary + ".txt")
	if err != nil || failure != nil && p.cmd.ProcessState.ExitCode() != 1 {
		return cmp.Or(failure, err)
	}
	return errors.Join(p.read(bytes.NewReader(results)), os.Remove(p.binary+".txt"))
}

func (p *player) stop() {
	if p.cmd.Process != nil && !p.done {
		p.cmd.Process.Kill()
		p.cmd.Wait()
	}
}
