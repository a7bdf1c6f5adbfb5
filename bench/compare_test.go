package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// toyHarness reports the cost that its engine states, for the suites that it knows.
const toyHarness = `package main
import ("flag"; "fmt"; "os"; "strings"; "time"; engine "example.com/toy/PACKAGE")
func main() {
	suites, out, wait := flag.String("suites", "", ""), flag.String("o", "", ""), flag.Duration("time", 0, "")
	flag.String("engines", "", ""); rounds := flag.Int("rounds", 1, ""); flag.Parse()
	if *wait > time.Second { os.CreateTemp("", "waiting"); time.Sleep(*wait) }
	text := ""
	for _, s := range strings.Split(*suites, ",") {
		if !strings.Contains("SUITES", s) { fmt.Fprintf(os.Stderr, "bench: unknown suite %q\n", s); os.Exit(2) }
		text += strings.Repeat(fmt.Sprintf("BenchmarkRobots/workload=%s/measure=match/engine=robotsvm 1 %d ns/op\n", s, engine.Cost+os.Getpid()%3), *rounds)
	}
	os.WriteFile(*out, []byte(text), 0o666)
	if engine.Cost < 1000 { os.Exit(1) } // as for a steep sweep
}`

// TestCompare works in a shallow clone of a toy with three commits: the first lacks a package that
// the later harness imports, and the last is slower.
func TestCompare(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the proxy was asked for %s", r.URL)
		http.NotFound(w, r)
	}))
	defer proxy.Close()
	origin, clone, tmp, samples := t.TempDir(), t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "samples.txt")
	t.Setenv("GOPROXY", proxy.URL)
	t.Setenv("GOFLAGS", "-mod=mod")
	t.Setenv("TMPDIR", tmp)
	mustGit := func(args ...string) string {
		out, err := git(t.Context(), append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgSign=false"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	write := func(pkg, suites, cost string) {
		for name, text := range map[string]string{
			"go.mod":        "module example.com/toy\n\ngo 1.27\n",
			pkg + "/a.go":   "package engine\nconst Cost = " + cost,
			"bench/main.go": strings.NewReplacer("PACKAGE", pkg, "SUITES", suites).Replace(toyHarness),
		} {
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Chdir(origin)
	mustGit("init")
	var ids []string
	for _, c := range [][3]string{{"first", "hosts,extremes", "1000"}, {"second", "hosts,extremes", "1000"}, {"second", "hosts,recent,extremes", "1300"}} {
		write(c[0], c[1], c[2])
		mustGit("add", ".")
		mustGit("commit", "-m", "a")
		mustGit("branch", fmt.Sprint("v", len(ids)))
		ids = append(ids, mustGit("rev-parse", "--short", "HEAD"))
	}
	mustGit("clone", "--depth=1", "file://"+filepath.ToSlash(origin), clone)
	t.Chdir(clone)

	try := func(ctx context.Context, args string, slower bool, wants ...string) {
		t.Helper()
		var out strings.Builder
		err := compare(ctx, strings.Fields("-rounds=7 "+args), &out)
		report := fmt.Sprintf("%s<%v>", &out, err)
		for _, want := range wants {
			if !regexp.MustCompile("(?s)"+want).MatchString(report) || errors.Is(err, errSlower) != slower {
				t.Errorf("compare %s: want %s in\n%s", args, want, report)
			}
		}
		if left, _ := os.ReadDir(tmp); len(left) > 0 {
			t.Errorf("compare %s left %v", args, left)
		}
	}
	ctx := t.Context()
	try(ctx, "v1", false, "no commit.*git fetch")
	mustGit("fetch", "--depth=1", "origin", "v0")
	try(ctx, "FETCH_HEAD", true, "Of 2 measures", "ran its own", "Suite recent is left out")
	try(ctx, "FETCH_HEAD -suites recent", false, "none of these suites")
	mustGit("fetch", "--depth=1", "origin", "v1")
	try(ctx, "FETCH_HEAD -o "+samples+" HEAD", true, "Old is "+ids[1]+", and new is "+ids[2]+`\. Of 3 measures`,
		`\| recent +\| match +\| 1\.00\dµs +\| 1\.30\dµs +\| \+[23]\d\.\d% +\| \+\S+% to \+\S+% .*\*\*WORSE\*\* \|\n<`)
	if saved, _ := os.ReadFile(samples); strings.Count(string(saved), "ns/op") != 2*3*7*repeats || !strings.Contains(string(saved), "commit: new "+ids[2]) {
		t.Errorf("saved:\n%s", saved)
	}

	write("second", "hosts,recent,extremes", "500")
	try(ctx, "FETCH_HEAD", false, ids[2]+" with uncommitted changes", "better +\\|\n<<nil>>")
	try(ctx, "FETCH_HEAD HEAD", true, "Uncommitted changes are left out")

	interrupted, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for waiting := []string(nil); waiting == nil && interrupted.Err() == nil; time.Sleep(10 * time.Millisecond) {
			waiting, _ = filepath.Glob(filepath.Join(tmp, "*", "waiting*"))
		}
		cancel()
	}()
	try(interrupted, "HEAD -time 1h", false, "^<.*killed")

	write("second", "hosts", "oops")
	try(ctx, "HEAD", false, "uncommitted changes does not build.*oops")
}

func TestJudge(t *testing.T) {
	// Each round has one sample that is far off, and does not count.
	of := func(rounds ...float64) revision {
		c := &cell{workload: "a|b", engine: ours}
		for _, sample := range rounds {
			c.samples = append(append(c.samples, slices.Repeat([]float64{sample}, repeats-1)...), 1e6/sample)
		}
		return revision{names: []string{"a"}, cells: map[string]*cell{"a": c}}
	}
	noisy := func(scale float64) (rounds []float64) {
		for i := range 6 {
			rounds = append(rounds, scale*float64(100+30*i))
		}
		return rounds
	}
	for _, c := range []struct {
		rounds []float64
		want   string
	}{
		{noisy(1), "same"}, {noisy(0.5), "better"}, {noisy(1.09), "same"},
		{noisy(1.11), "**WORSE**"}, // less than the machine's drift, which both revisions share
		{[]float64{90, 125, 150, 380, 440, 500}, "unclear"},
	} {
		var out strings.Builder
		err := (&comparison{before: of(noisy(1)...), after: of(c.rounds...), threshold: 10}).judge(&out)
		if errors.Is(err, errSlower) != (c.want == "**WORSE**") || !strings.Contains(out.String(), "| "+c.want) || !strings.Contains(out.String(), `a\|b`) {
			t.Errorf("%v: want %s, got %v:\n%s", c.rounds, c.want, err, &out)
		}
	}
	if err := (&comparison{after: of(noisy(1)...)}).judge(io.Discard); err == nil {
		t.Error("a comparison of nothing passed")
	}
}
