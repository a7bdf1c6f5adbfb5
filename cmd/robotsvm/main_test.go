package main

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"robotsvm": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			page, err := os.ReadFile("../../docs/ci.md")
			_, script, _ := strings.Cut(string(page), "```sh\n")
			script, _, _ = strings.Cut(script, "```")
			return cmp.Or(err, os.WriteFile(filepath.Join(env.WorkDir, "robots-gate.sh"), []byte(script), 0o666))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits N ARG... runs robotsvm and checks its exit status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				if err := ts.Exec("robotsvm", args[1:]...); err != nil {
					status = err.(*exec.ExitError).ExitCode()
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
			// print TEXT writes TEXT, with Go's escapes, to standard output.
			"print": func(ts *testscript.TestScript, _ bool, args []string) {
				text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[0], `"`, `\"`) + `"`)
				ts.Check(err)
				io.WriteString(ts.Stdout(), text)
			},
		},
	})
}

// runWith runs the command in this process.
func runWith(stdin io.Reader, stdout io.Writer, args ...string) (status exitStatus, stderr string) {
	var errors bytes.Buffer
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(&errors)
	return run(root), errors.String()
}

// endless is a stream of one line without end, which counts what is read of it.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return copy(p, bytes.Repeat([]byte("a"), len(p))), nil
}

func TestEndlessInput(t *testing.T) {
	for args, most := range map[string]int{
		"check --agent a - /":                       4<<20 + 1,
		"check --agent a --strict - /":              4<<20 + 1,
		"check --agent a ../../testdata/robots.txt": 17 << 20,
		"dump --agent a --max-size 100 -":           101,
		"diff - ../../testdata/robots.txt":          4<<20 + 1,
		"lint --fix -":                              4<<20 + 1,
		"lint -":                                    4<<20 + 1,
		"eval":                                      40 << 20,
		"generate":                                  9 << 20,
	} {
		var input endless
		status, stderr := runWith(&input, io.Discard, strings.Fields(args)...)
		if status != exitError || !strings.Contains(stderr, " bytes") || input.read > most {
			t.Errorf("%s: status %d after %d bytes: %s", args, status, input.read, stderr)
		}
	}
}
