package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestBugsStillApply(t *testing.T) {
	for _, b := range bugs {
		if _, err := b.plant("../.."); err != nil {
			t.Error(err)
		}
	}
}

const toyTargets = `package toy
import ("bytes"; "testing"; "time")
func FuzzNeedle(f *testing.F) {
	f.Fuzz(func(t *testing.T, b []byte) {
		if bytes.Contains(b, []byte("\x00\xff\"a needle that no mutation finds\n")) { t.Fatal("pricked") }
	})
}
func FuzzOwnSeed(f *testing.F) {
	f.Add([]byte("a"))
	f.Fuzz(func(t *testing.T, b []byte) { if string(b) == "a" { t.Fatal("a bad seed") } })
}
func FuzzSlowSeeds(f *testing.F) {
	f.Fuzz(func(t *testing.T, b []byte) { if string(b) == "slow" { time.Sleep(1500 * time.Millisecond) } })
}
func FuzzSound(f *testing.F) { f.Fuzz(func(*testing.T, []byte) {}) }
func FuzzSkipped(f *testing.F) { f.Skip() }
func FuzzBroken(f *testing.F) { f.Fatal("no set-up") }
`

// TestCampaign runs campaigns in a toy module.
func TestCampaign(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs interrupts and a shell")
	}
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.CopyFS(".", fstest.MapFS{
		"seeds/url/corpus/1":        {Data: []byte("padding \x00\xff\"a needle that no mutation finds\n padding")},
		"seeds/regexp/corpus/a":     {Data: []byte("slow")},
		"seeds/regexp/corpus/sub/b": {Data: []byte("too deep")},
		"seeds/regexp/main.go":      {Data: []byte("no seed")},
		"go.mod":                    {Data: []byte("module toy\n")},
		"sub/toy_test.go":           {Data: []byte(toyTargets)},
	}); err != nil {
		t.Fatal(err)
	}
	if _, err := readSeeds("."); err == nil {
		t.Error("a folder without seeds was accepted")
	}
	if one, err := readSeeds("seeds/url"); len(one) != 1 {
		t.Errorf("one set: %q, %v", one, err)
	}
	seeds, err := readSeeds("seeds")
	if len(seeds) != 2 {
		t.Fatalf("all sets: %q, %v", seeds, err)
	}
	binary := filepath.Join(dir, "toy.exe")
	if err := buildTests(t.Context(), "sub", binary); err != nil {
		t.Fatal(err)
	}

	c := campaign{cache: filepath.Join(dir, "cache"), seeds: seeds, progress: io.Discard}
	run := func(ctx context.Context, each time.Duration, names string, findings bool, want string) string {
		t.Helper()
		var targets []target
		for name := range strings.FieldsSeq(names) {
			targets = append(targets, target{name, binary, filepath.Join(dir, "sub")})
		}
		var summary strings.Builder
		c.summary = &summary
		err := c.run(ctx, targets, each)
		report := fmt.Sprintf("%s<%v>", &summary, err)
		if errors.Is(err, errFindings) != findings || !regexp.MustCompile("(?s)"+want).MatchString(report) {
			t.Errorf("%s: want %s in\n%s", names, want, report)
		}
		if left, _ := filepath.Glob("cache/*/seed*"); len(left) > 0 {
			t.Errorf("seeds stay in the cache: %q", left)
		}
		return report
	}

	// An outside seed becomes a regression test, and each printed command fails.
	report := run(t.Context(), time.Minute, "FuzzNeedle FuzzOwnSeed", true, "pricked.*a bad seed")
	saved, _ := filepath.Glob("sub/testdata/fuzz/FuzzNeedle/*")
	commands := regexp.MustCompile(`go test .*`).FindAllString(report, -1)
	if len(saved) != 1 || len(commands) != 2 {
		t.Fatalf("saved %q, and printed %q", saved, commands)
	}
	if entry, _ := os.ReadFile(saved[0]); !strings.Contains(string(entry), "needle") || strings.Contains(string(entry), "padding") {
		t.Errorf("saved %q, want the needle alone", entry)
	}
	for i, line := range commands {
		if out, err := exec.Command("sh", "-c", line).CombinedOutput(); err == nil || !strings.Contains(string(out), []string{"pricked", "a bad seed"}[i]) {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}

	run(t.Context(), time.Second, "FuzzSlowSeeds", false, `FuzzSlowSeeds +[1-9]\d* +none.*<<nil>>`)
	c.seeds = nil
	run(t.Context(), time.Second, "FuzzSkipped FuzzBroken FuzzSound", false,
		`FuzzSkipped +0 +COULD NOT RUN.*FuzzSound +[1-9]\d* +none.*FuzzSkipped fuzzed nothing.*no set-up`)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c.progress = onLine(func(line string) {
		if strings.Contains(line, "elapsed") {
			interrupt()
		}
	})
	run(ctx, time.Hour, "FuzzSound FuzzNeedle", false, `FuzzSound +\d+ +interrupted\nFuzzNeedle +0 +not run\ntotal.*canceled`)
}

type onLine func(string)

func (f onLine) Write(line []byte) (int, error) {
	f(string(line))
	return len(line), nil
}
