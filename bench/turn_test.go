package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/command"
)

func TestHarnessWaitsBeforeEachSample(t *testing.T) {
	r := &revision{binary: filepath.Join(t.TempDir(), "bench.exe")}
	if _, err := command.Output(t.Context(), "go", "build", "-o", r.binary); err != nil {
		t.Fatal(err)
	}
	p := &player{revision: r, cmd: command.New(t.Context(), r.binary, "-suites=recent", "-engines=robotsvm", "-rounds=2", "-time=1ms", "-o", r.binary+".txt")}
	defer p.stop()
	turns := 0
	for ; !p.done; turns++ {
		if err := p.turn(); err != nil {
			t.Fatal(err, p.stderr.String())
		}
	}
	if len(r.cells) == 0 || turns != 1+2*len(r.cells) {
		t.Errorf("%d turns for 2 samples of %d measures", turns, len(r.cells))
	}
}

func TestTakeTurns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the harnesses are shell scripts")
	}
	t.Chdir(t.TempDir())
	harness := func(name, wait string) *revision {
		script := "#!/bin/sh\nfor i in 1 2 3; do " + wait + " echo " + name + " >>log; done; : >$2"
		if err := os.WriteFile(name, []byte(script), 0o777); err != nil {
			t.Fatal(err)
		}
		return &revision{label: name, binary: "./" + name}
	}
	const wait = "echo '" + turnPrompt + "'; read _;"
	a, b, old, dying := harness("a", wait), harness("b", wait), harness("o", ""), harness("d", wait+" echo oops >&2; exit 1;")
	for want, other := range map[string]*revision{"a b a b a b": b, "o o o a a a": old, "a": dying} {
		os.Remove("log")
		err := takeTurns(t.Context(), []*revision{a, other}, nil)
		log, _ := os.ReadFile("log")
		if got := strings.Join(strings.Fields(string(log)), " "); got != want || (err != nil) != (other == dying) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		if err != nil && err.Error() != "d: exit status 1: oops" {
			t.Errorf("got %v", err)
		}
	}
}
