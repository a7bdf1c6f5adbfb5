package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/robotsvm/robotsvm/bench/command"
)

const module = "github.com/robotsvm/robotsvm"

// A target is a fuzz function in a test binary that is built for fuzzing.
type target struct {
	name, binary string
	dir          string // that it runs in, and keeps testdata in
}

func buildTests(ctx context.Context, dir, binary string, flags ...string) error {
	_, err := command.Output(ctx, "go", append([]string{"test", "-C", dir, "-c", "-vet=off", "-fuzz=.", "-o", binary}, flags...)...)
	return err
}

// findTargets builds, in tmp, the module's targets whose names match.
func findTargets(ctx context.Context, tmp string, match *regexp.Regexp) ([]target, error) {
	files, err := command.Output(ctx, "go", "list", "-f", `{{range .TestGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, module+"/...")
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
				if err := buildTests(ctx, dir, binaries[dir]); err != nil {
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

// replay returns a command that fails on the named input, if it is run where we are.
func (t target) replay(input string) string {
	here, _ := os.Getwd()
	dir, err := filepath.Rel(here, t.dir)
	if err != nil {
		dir = t.dir
	} else if !strings.HasPrefix(dir, ".") {
		dir = "./" + dir
	}
	return fmt.Sprintf("go test %s -run '^%s$/^%s$'", filepath.ToSlash(dir), t.name, filepath.Base(input))
}
