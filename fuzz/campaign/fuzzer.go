package main

// This file runs Go's fuzzer on one target, and reads what it prints.

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/robotsvm/robotsvm/bench/command"
)

// An outcome is what one run of a target came to.
type outcome struct {
	executions int64  // of new inputs, after the baseline
	input      string // that failed, if any: a file, or the name of a seed
	message    string // of the failure
}

var (
	baselineLine   = regexp.MustCompile(`^fuzz: elapsed: .*/(\d+) completed, now fuzzing`)
	executionsLine = regexp.MustCompile(`^fuzz: elapsed: .* execs: (\d+)`)
	failureLine    = regexp.MustCompile(`^\s*(?:Failing input written to|failure while testing seed corpus entry:) (\S+)`)
	// These say nothing, or give a command that lacks the package.
	idleLine = regexp.MustCompile(`^\s*(To re-run:|go test -run=.*|PASS|FAIL|)$`)
)

// fuzz runs t, and passes on each line that it prints. The time starts once the fuzzer has tried
// its seeds and its cache, which its own clock would count. Without a failure, it is an error
// if no new input was tried.
func (t target) fuzz(ctx context.Context, cache string, d time.Duration, progress func(line string), flags ...string) (o outcome, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The fuzzer also minimizes each input that reaches new code. Its default of a
	// minute for that would use up a short run.
	cmd := command.New(ctx, t.binary, append([]string{"-test.run=^$", "-test.fuzz=^" + t.name + "$",
		"-test.fuzzminimizetime=300x", "-test.fuzzcachedir=" + cache}, flags...)...)
	kill := cmd.Cancel
	cmd.Dir, cmd.WaitDelay, cmd.Cancel = t.dir, time.Minute, func() error {
		if cmd.Process.Signal(os.Interrupt) != nil { // which makes it print its last count; Windows has none
			return kill()
		}
		return nil
	}
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return o, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return o, err
	}
	var baseline int64
	startClock := sync.OnceFunc(func() { time.AfterFunc(d, stop) })
	for lines := bufio.NewReader(pipe); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			break
		}
		if line = strings.TrimSuffix(line, "\n"); idleLine.MatchString(line) {
			continue
		}
		progress(line)
		if m := baselineLine.FindStringSubmatch(line); m != nil {
			baseline, _ = strconv.ParseInt(m[1], 10, 64)
			startClock()
		} else if m := executionsLine.FindStringSubmatch(line); m != nil {
			count, _ := strconv.ParseInt(m[1], 10, 64)
			o.executions = max(0, count-baseline)
			startClock() // with neither seeds nor cache, there is no baseline
		} else if m := failureLine.FindStringSubmatch(line); m != nil {
			o.input = m[1]
		} else if !strings.HasPrefix(line, "fuzz: ") {
			o.message += line + "\n"
		}
	}
	stopped := ctx.Err() != nil
	switch err := cmd.Wait(); {
	case o.input != "":
		return o, nil
	// Now and then the fuzzer reports the interrupt itself as a failure.
	case err != nil && !stopped, strings.Contains(o.message, "--- FAIL") && !strings.Contains(o.message, context.Canceled.Error()):
		return o, fmt.Errorf("%s did not run to its end: %v\n%s", t.name, err, o.message)
	case o.executions == 0:
		return o, fmt.Errorf("%s fuzzed nothing", t.name)
	}
	return o, nil
}
