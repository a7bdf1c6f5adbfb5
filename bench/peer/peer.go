// Package peer drives a robots.txt engine in another process, written in any language,
// through the line protocol of docs/engines.md. [Serve] is the other end, for engines in Go.
package peer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Origin starts every URL that an engine is asked about.
const Origin = "https://example.com"

// The ways in which a job fails. After any but the first, the next job gets a new process.
var (
	ErrRefused = errors.New("refused")
	ErrCrashed = errors.New("crashed")
	ErrHung    = errors.New("hung")
	ErrRubbish = errors.New("printed rubbish")
)

// A Loop is what an engine does in each lap of a job.
type Loop string

const (
	Match Loop = "match" // answer each question, with the files read beforehand
	Read  Loop = "read"  // for each question, read its file and answer
)

// A Job is files and questions about them.
type Job struct {
	Loop      Loop
	Files     []File
	Questions []Question
}

// A File is a robots.txt file, to be read for one crawler.
type File struct {
	Token  string
	Robots []byte
}

// A Question asks whether Origin+Path may be fetched. Path has no line end in it.
type Question struct {
	File int // in the job's Files
	Path string
}

// An Engine is a program that speaks the protocol. It is for one goroutine at a time.
type Engine struct {
	Name  string        // as it introduced itself
	Limit time.Duration // the longest that a job may take

	ctx     context.Context
	command []string
	process *process // nil after a fault
}

// startLimit leaves time for a compiler or a virtual machine.
const startLimit = time.Minute

var greeting = regexp.MustCompile(`^engine 1 ([\w.+-]{1,60})$`)

// Start runs a program, with a Limit of ten seconds. It is killed by Close, or when ctx ends.
func Start(ctx context.Context, command ...string) (*Engine, error) {
	if len(command) == 0 {
		return nil, errors.New("an engine needs a command")
	}
	e := &Engine{Limit: 10 * time.Second, ctx: ctx, command: command}
	if err := e.start(); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(command, " "), err)
	}
	return e, nil
}

func (e *Engine) start() (err error) {
	if e.process, err = startProcess(e.ctx, e.command); err != nil {
		return err
	}
	return e.exchange(nil, 0, startLimit, `"engine 1 NAME"`, func(line string) bool {
		m := greeting.FindStringSubmatch(line)
		if m != nil {
			e.Name = m[1]
		}
		return m != nil
	})
}

// Close ends the process.
func (e *Engine) Close() {
	if e.process != nil {
		e.process.kill()
		e.process = nil
	}
}

// Run has the engine do one lap of job to warm up, and then time as many more as given.
// It returns the answers of the last lap, and that time.
func (e *Engine) Run(job Job, laps int) (allowed []bool, took time.Duration, err error) {
	var request bytes.Buffer
	for _, f := range job.Files {
		fmt.Fprintf(&request, "file %s %x\n", f.Token, f.Robots)
	}
	for _, q := range job.Questions {
		if strings.ContainsAny(q.Path, "\r\n") {
			return nil, 0, fmt.Errorf("path %q has a line end", q.Path)
		}
		fmt.Fprintf(&request, "url %d %s%s\n", q.File, Origin, q.Path)
	}
	fmt.Fprintf(&request, "%s %d\n", job.Loop, laps)

	if e.process == nil {
		if err := e.start(); err != nil {
			return nil, 0, err
		}
	}
	var refusal error
	start, want := time.Now(), fmt.Sprintf("the nanoseconds taken and %d of + or -", len(job.Questions))
	err = e.exchange(request.Bytes(), len(job.Questions), e.Limit, want, func(line string) bool {
		first, rest, _ := strings.Cut(line, " ")
		if first == "error" {
			refusal = fmt.Errorf("%w: %s", ErrRefused, excerpt(rest))
			return true
		}
		nanoseconds, err := strconv.ParseUint(first, 10, 63)
		took = time.Duration(nanoseconds)
		for _, c := range rest {
			allowed = append(allowed, c == '+')
		}
		// The slack is for a coarse clock on our side.
		return err == nil && took <= time.Since(start)+20*time.Millisecond && len(rest) == len(job.Questions) && strings.Trim(rest, "+-") == ""
	})
	if err = errors.Join(err, refusal); err != nil {
		return nil, 0, err
	}
	return allowed, took, nil
}

// exchange sends a request, and gives accept the one line that comes back, which may be
// long enough for so many answers. At any fault it ends the process.
func (e *Engine) exchange(request []byte, answers int, limit time.Duration, want string, accept func(line string) bool) error {
	p := e.process
	line, err := p.exchange(request, answers+maxMessage, limit)
	if err == nil && accept(line) {
		return nil
	}
	e.Close()
	switch {
	case e.ctx.Err() != nil:
		return e.ctx.Err()
	case errors.Is(err, ErrHung):
		return fmt.Errorf("%w: no answer within %v", ErrHung, limit)
	case errors.Is(err, ErrCrashed):
		return fmt.Errorf("%w: %v, with %s on standard error", ErrCrashed, p.cmd.ProcessState, excerpt(string(p.stderr)))
	}
	return fmt.Errorf("%w: %s, in place of %s", ErrRubbish, excerpt(line), want)
}

// excerpt quotes both ends of an engine's text: some languages name the cause of a crash first, and some last.
func excerpt(text string) string {
	const end = 150
	if text = strings.TrimSpace(text); len(text) > 2*end {
		return fmt.Sprintf("%q ... %q", text[:end], text[len(text)-end:])
	}
	return strconv.Quote(text)
}

// Allowed asks one question. It has the type that package fuzz wants of a matcher.
func (e *Engine) Allowed(robots []byte, token, path string) (bool, error) {
	allowed, _, err := e.Run(Job{Match, []File{{token, robots}}, []Question{{0, path}}}, 0)
	return err == nil && allowed[0], err
}
