package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/bench/command"
)

const module = "github.com/robotsvm/robotsvm"

// A target is a fuzz function in a test binary that is built for fuzzing.
type target struct {
	name, binary string
	dir          string // of its package
}

func buildTests(dir, binary string, flags ...string) error {
	_, err := command.Output(context.Background(), "go", append([]string{"test", "-C", dir, "-c", "-vet=off", "-fuzz=.", "-o", binary}, flags...)...)
	return err
}

// findTargets builds, in tmp, the module's targets whose names match.
func findTargets(tmp string, match *regexp.Regexp) ([]target, error) {
	files, err := command.Output(context.Background(), "go", "list", "-f", `{{range .TestGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, module+"/...")
	if err != nil {
		return nil, err
	}
	var targets []target
	binaries := map[string]string{}
	for file := range strings.SplitSeq(files, "\n") {
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range source.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok || !strings.HasPrefix(f.Name.Name, "Fuzz") || !match.MatchString(f.Name.Name) {
				continue
			}
			dir := filepath.Dir(file)
			if binaries[dir] == "" {
				binaries[dir] = filepath.Join(tmp, fmt.Sprint(len(binaries), ".exe"))
				if err := buildTests(dir, binaries[dir]); err != nil {
					return nil, err
				}
			}
			targets = append(targets, target{f.Name.Name, binaries[dir], dir})
		}
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("no fuzz target matches %q", match)
	}
	return targets, nil
}

// An outcome is what one run of a target came to.
type outcome struct {
	executions int64
	failed     bool
	seed       string // where the failing input is
}

var (
	executionsLine = regexp.MustCompile(`^fuzz: elapsed: .* execs: (\d+)`)
	failureLine    = regexp.MustCompile(`(?:Failing input written to|failure while testing seed corpus entry:) (\S+)`)
)

// fuzz runs t in dir for the given time, and passes on each line that it prints.
func (t target) fuzz(dir, cache string, d time.Duration, progress func(line string), flags ...string) (o outcome, err error) {
	// The fuzzer also minimizes each input that reaches new code. Its default of a
	// minute for that would use up a short run.
	cmd := exec.Command(t.binary, append([]string{"-test.run=^$", "-test.fuzz=^" + t.name + "$",
		"-test.fuzztime=" + max(d, time.Second).String(), "-test.fuzzminimizetime=300x", "-test.fuzzcachedir=" + cache}, flags...)...)
	cmd.Dir = dir
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return o, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return o, err
	}
	timeIsUp := false
	for lines := bufio.NewReader(pipe); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			break
		}
		progress(strings.TrimSuffix(line, "\n"))
		if m := executionsLine.FindStringSubmatch(line); m != nil {
			o.executions, _ = strconv.ParseInt(m[1], 10, 64)
		} else if m := failureLine.FindStringSubmatch(line); m != nil {
			o.failed, o.seed = true, m[1]
		}
		// Now and then the fuzzer reports the end of its own time as an error.
		timeIsUp = timeIsUp || strings.TrimSpace(line) == "context deadline exceeded"
	}
	if err := cmd.Wait(); err != nil && !o.failed && !timeIsUp {
		return o, errors.Join(fmt.Errorf("%s did not run to its end", t.name), err)
	}
	return o, nil
}
