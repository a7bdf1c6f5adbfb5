package integration

// This file runs the steps of the GitHub workflows, and the build for libFuzzer, in copies of the repository.

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A checkout is a shallow clone of the working tree, as a workflow has.
type checkout struct {
	*testing.T
	dir, temp string
}

func newCheckout(t *testing.T) checkout {
	c := checkout{t, t.TempDir(), t.TempDir()}
	t.Setenv("RUNNER_TEMP", c.temp)
	t.Setenv("GITHUB_STEP_SUMMARY", filepath.Join(c.temp, "summary"))
	t.Setenv("GOFLAGS", "-trimpath") // so that the copies share the build cache
	mustRun(t, "..", "bash", "-ec", `
		tar -c --exclude=./.git --exclude=./integration . | tar -x -C "$1"
		cd "$1" && git init -q && git add .
		for n in 1 2 3; do git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m $n; done
		git clone -q --depth=2 "file://$1" "$2"`, "-", t.TempDir(), c.dir)
	return c
}

// edit replaces text in a file of the checkout.
func (c checkout) edit(name, old, new string) {
	text, _ := os.ReadFile(filepath.Join(c.dir, name))
	if strings.Count(string(text), old) != 1 || os.WriteFile(filepath.Join(c.dir, name), []byte(strings.Replace(string(text), old, new, 1)), 0o666) != nil {
		c.Fatalf("cannot replace %q in %s", old, name)
	}
}

func (c checkout) plantWrongVerdict() { c.edit("internal/octet/octet.go", `":/?[]`, `":?[]`) }

// step runs the one script of a workflow as GitHub's bash does, with flags that make it short. It returns the job's summary.
func (c checkout) step(workflow, flags string, wantStatus int, want string) string {
	c.Helper()
	text, _ := os.ReadFile(filepath.Join(c.dir, ".github/workflows", workflow))
	steps := regexp.MustCompile(`(?m)^ +(?:- )?run: (.*)`).FindAllStringSubmatch(string(text), -1)
	if len(steps) != 1 {
		c.Fatalf("%s has %d scripts", workflow, len(steps))
	}
	os.Remove(os.Getenv("GITHUB_STEP_SUMMARY"))
	out, status := run(c.dir, "bash", "-eo", "pipefail", "-c", strings.Replace(steps[0][1], " | ", " "+flags+" | ", 1))
	summary, _ := os.ReadFile(os.Getenv("GITHUB_STEP_SUMMARY"))
	if status != wantStatus || !regexp.MustCompile("(?s)"+want).Match(summary) {
		c.Fatalf("%s: status %d; want %d, and %s in the summary:\n%s", workflow, status, wantStatus, want, out)
	}
	return string(summary)
}

func TestCompareWorkflow(t *testing.T) {
	c := newCheckout(t)
	const flags = "-suites recent -rounds 4 -time 1ms -threshold 1000" // no noise comes near that
	c.step("compare.yml", flags, 0, `Of 3 measures.*\| recent +\| compile `)
	if out := mustRun(t, c.dir, "go", "tool", "benchstat", "-col", "commit", filepath.Join(c.temp, "samples.txt")); !strings.Contains(out, "vs base") {
		t.Errorf("benchstat prints\n%s", out)
	}

	// An interrupt leaves nothing.
	cmd, tmp := exec.Command(".ci/compare", "-time=1h", "HEAD^"), t.TempDir()
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "TMPDIR="+tmp)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); time.Since(start) < 5*time.Minute; time.Sleep(10 * time.Millisecond) {
		if built, _ := filepath.Glob(filepath.Join(tmp, "*", "1.exe")); built != nil {
			break
		}
	}
	cmd.Process.Signal(os.Interrupt)
	cmd.Wait()
	if left, _ := os.ReadDir(tmp); cmd.ProcessState.ExitCode() != 2 || len(left) > 0 {
		t.Errorf("after an interrupt: %v, and %v is left", cmd.ProcessState, left)
	}

	const compile = "func Compile(body []byte, token string, opts ...Option) (*Rules, error) {"
	c.edit("robotsvm.go", compile, compile+" for range 1 << 20 {};")
	c.step("compare.yml", flags, 1, `with uncommitted changes.*\| compile [^\n]*WORSE`)
	c.edit("robotsvm.go", compile, compile+" oops;")
	c.step("compare.yml", flags, 2, "^$")
}

func TestCampaignWorkflow(t *testing.T) {
	c := newCheckout(t)
	c.step("campaign.yml", "-run FuzzRules -time 1s", 0, `FuzzRules +[1-9]\d* +none`)
	if kept, _ := filepath.Glob(filepath.Join(c.temp, "corpus/FuzzRules/*")); kept == nil {
		t.Error("no corpus is kept")
	}
	c.step("campaign.yml", "-run FuzzNone", 2, "^$")

	c.plantWrongVerdict()
	summary := c.step("campaign.yml", "-run FuzzRules -time 5m", 1, `1 \| User-agent: \*\n +2 \| [^\n]+\n +token   bot\n +URL   \S+\n +engine   .*oracle   `)
	replay := regexp.MustCompile(`go test \./fuzz .*`).FindString(summary)
	if out, status := run(c.dir, "sh", "-c", replay); status != 1 || !strings.Contains(out, "oracle   ") {
		t.Errorf("%q: status %d:\n%s", replay, status, out)
	}
}

func TestLibFuzzer(t *testing.T) {
	if os.Getenv("LIB_FUZZING_ENGINE") == "" {
		t.Skip("LIB_FUZZING_ENGINE is not set; .ci/run sets it")
	}
	c := newCheckout(t)
	mustRun(t, c.dir, ".ci/libfuzzer", c.temp)
	targets, _ := filepath.Glob(filepath.Join(c.temp, "Fuzz*"))
	if len(targets) != 8 {
		t.Errorf("built %q", targets)
	}
	for _, target := range targets {
		if out := mustRun(t, c.temp, target, "-seed=1", "-runs=2000"); !strings.Contains(out, "Done 2000 runs") {
			t.Errorf("%s:\n%s", target, out)
		}
	}

	c.plantWrongVerdict()
	mustRun(t, c.dir, ".ci/libfuzzer", c.temp, "FuzzRules")
	if out, status := run(c.temp, "./FuzzRules", "-seed=1", "-runs=300000"); status == 0 || !strings.Contains(out, "oracle   ") {
		t.Errorf("a planted bug: status %d:\n%s", status, out)
	}
}
