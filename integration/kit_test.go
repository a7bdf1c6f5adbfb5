package integration

// This file uses the fuzz kit and the protocol as the author of another library would.

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/temoto/robotstxt"

	"github.com/robotsvm/robotsvm/bench/peer"
	"github.com/robotsvm/robotsvm/fuzz"
)

// TestKitFindsTemotosFault fuzzes from nothing, in a package of this module, with the test that docs/fuzzing.md shows.
func TestKitFindsTemotosFault(t *testing.T) {
	const source = "testdata/temoto/temoto_test.go"
	test, _ := os.ReadFile(source)
	page, _ := os.ReadFile("../docs/fuzzing.md")
	if _, function, found := strings.Cut(string(test), "\nfunc "); !found || !strings.Contains(string(page), function) {
		t.Errorf("docs/fuzzing.md does not show %s", source)
	}
	dir := t.TempDir()
	mustRun(t, ".", "go", "test", "-c", "-fuzz=.", "-o", filepath.Join(dir, "test"), "./"+filepath.Dir(source))
	t.Setenv("ROBOTSVM_FUZZ_UNSEEDED", "1")
	out, status := run(dir, "./test", "-test.run=^$", "-test.fuzz=.", "-test.fuzztime=100000x", "-test.fuzzminimizetime=1x", "-test.fuzzcachedir=cache")
	if status != 1 || !regexp.MustCompile(`(?s)differ: .*RFC 9309 section.* 1 \| .*token .*URL .*engine .*oracle .*Failing input written`).MatchString(out) {
		t.Errorf("status %d:\n%s", status, out)
	}
}

// TestKitNamesTemotosFaults finds one that testdata/reported.jsonl knows: a tie does not go to Allow.
func TestKitNamesTemotosFaults(t *testing.T) {
	temoto := func(robots []byte, token, path string) (bool, error) {
		data, err := robotstxt.FromBytes(robots)
		return err == nil && data.TestAgent(path, token), err
	}
	const tie = "ties (RFC 9309 section 2.2.2, should)\n     1 | User-agent: *\n     2 | Disallow: /\n     3 | Allow: /\n"
	if !finds(temoto, tie) {
		t.Errorf("no generated case came to %s", tie)
	}
}

// finds reports whether Check, on one of some thousands of inputs, says what is wanted of m.
func finds(m fuzz.Matcher, want string) bool {
	var said failures
	for i := 0; i < 3000 && !strings.Contains(string(said), want); i++ {
		said = ""
		fuzz.Check(&said, []byte{byte(i), byte(i >> 8)}, m)
	}
	return strings.Contains(string(said), want)
}

type failures string

func (*failures) Helper()             {}
func (f *failures) Fatal(args ...any) { *f += failures(fmt.Sprint(args...)) }

// toolsEnv puts on PATH the programs of the environment that .ci/run makes for these tests.
func toolsEnv(t *testing.T) {
	prefix := os.Getenv("ROBOTSVM_TOOLS_ENV")
	if prefix == "" {
		t.Skip("ROBOTSVM_TOOLS_ENV is not set; .ci/run makes such an environment")
	}
	t.Setenv("PATH", filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"))
}

// TestEngines puts each adapter through the conformance report, the kit and the harness.
func TestEngines(t *testing.T) {
	toolsEnv(t)
	bin := t.TempDir()
	mustRun(t, ".", "go", "build", "-o", bin, "./engines/serve")
	mustRun(t, "..", "go", "build", "-o", bin, "./bench", "./fuzz/conform")
	mustRun(t, "..", "sh", "-ec", `mkdir "$0/robots"; cp testdata/robots.txt "$0/robots/h.txt"; printf 'https://h/\nhttps://h/private\n' >"$0/urls.txt"`, bin)
	bench := []string{"-suites=hosts", "-corpus=" + bin, "-engines=robotsvm", "-rounds=1", "-time=1ms", "-limit=5m"}
	for command, fault := range map[string]string{
		"python engines/serve.py protego": "/robots.txt itself",
		"python engines/serve.py urllib":  "matching a name",
		"node engines/serve.js":           "",
		bin + "/serve temoto":             "ties",
		bin + "/serve robotsvm":           "",
	} {
		bench = append(bench, "-exec="+command)
		out, status := run(".", bin+"/conform", append([]string{"-limit=1m"}, strings.Fields(command)...)...)
		var cases, same, against, open, unanswered int
		_, total, _ := strings.Cut(out, "\ntotal")
		fmt.Sscan(total, &cases, &same, &against, &open, &unanswered)
		if cases < 3200 || same < cases*3/4 || unanswered > 0 || (fault == "") != (status == 0) || fault != "" && !strings.Contains(out, "\n"+fault+" (RFC") {
			t.Errorf("%s: status %d:\n%s", command, status, out)
		}
	}
	if out := mustRun(t, ".", bin+"/bench", bench...); len(regexp.MustCompile(`(match-url|compile) +\S+( +[\d.]+x){5}\n`).FindAllString(out, -1)) != 2 {
		t.Errorf("not every engine was timed:\n%s", out)
	}

	protego, err := peer.Start(t.Context(), "python", "engines/serve.py", "protego")
	if err != nil {
		t.Fatal(err)
	}
	defer protego.Close()
	if !finds(protego.Allowed, "matching a name") {
		t.Error("the kit did not find that Protego takes a name for any token that holds it")
	}
}

// run returns all that a program prints, and its exit status.
func run(dir, program string, args ...string) (string, int) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return err.Error(), -1
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func mustRun(tb testing.TB, dir, program string, args ...string) string {
	tb.Helper()
	out, status := run(dir, program, args...)
	if status != 0 {
		tb.Fatalf("%s %q: status %d:\n%s", program, args, status, out)
	}
	return out
}
