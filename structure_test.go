package robotsvm_test

// These tests hold the shape of the module, and what its speed assumes of the toolchain.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/vm"
)

const module = "github.com/robotsvm/robotsvm"

// goTool returns what the go command prints on standard output and standard error.
func goTool(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, messages strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := cmd.Run(); err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, &out, &messages)
	}
	return out.String(), messages.String()
}

// TestImports checks, for some packages, all that they build or just what they import.
func TestImports(t *testing.T) {
	const (
		built    = `{{join .Deps "\n"}}`
		imported = `{{join .Imports "\n"}}`
		inTests  = imported + `{{"\n"}}{{join .TestImports "\n"}}{{"\n"}}{{join .XTestImports "\n"}}`
		x        = `golang.org/x/`
	)
	for _, c := range []struct{ packages, list, allowed string }{
		{". ./compile ./normalize ./vm", built, `@/(compile|normalize|vm|internal/.*)|` + x + `(text|sys)/.*`},
		{"./oracle", built, x + `text/.*`},
		{"./crawl", built, `@|@/(compile|normalize|vm|internal/.*)|` + x + `.*|github.com/(puzpuzpuz/xsync|andybalholm/brotli|klauspost/compress).*`},
		{"./usage", built, `@|@/(compile|normalize|vm|internal/.*)|` + x + `(text|sys)/.*|github.com/dunglas/httpsfv`},
		{"./index", imported, `@|@/(normalize|internal/.*)|[^@].*`},
		{"./internal/...", inTests, `@/(compile|normalize|vm|internal/.*)|[^@].*`},
		{"./bench/...", inTests, `@|@/oracle|@/bench/.*|[^@].*`},
	} {
		allowed := regexp.MustCompile(`^(` + c.allowed + `)$`)
		out, _ := goTool(t, append([]string{"list", "-f", c.list}, strings.Fields(c.packages)...)...)
		for path := range strings.FieldsSeq(out) {
			host, _, _ := strings.Cut(path, "/")
			if strings.Contains(host, ".") && !allowed.MatchString(strings.Replace(path, module, "@", 1)) {
				t.Errorf("%s may not import %s", c.packages, path)
			}
		}
	}
}

// TestEngineAPIIsSmall counts what compile, vm and normalize export, with the
// methods that show through their aliases.
func TestEngineAPIIsSmall(t *testing.T) {
	var names []string
	for _, value := range []any{new(compile.Program), new(compile.File), new(robotsvm.Dialect), new(vm.Verdict), new(vm.Rule)} {
		typ := reflect.TypeOf(value)
		for method := range typ.Methods() {
			names = append(names, typ.Elem().Name()+"."+method.Name)
		}
		if typ = typ.Elem(); typ.Kind() == reflect.Struct && typ.Name() != "Rule" && slices.ContainsFunc(reflect.VisibleFields(typ), reflect.StructField.IsExported) {
			t.Errorf("%v is not opaque", typ)
		}
	}
	files, _ := goTool(t, "list", "-f", `{{range .GoFiles}}{{$.Name}}/{{.}} {{end}}`, "./compile", "./normalize", "./vm")
	for name := range strings.FieldsSeq(files) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if n.Recv == nil {
					names = append(names, n.Name.Name)
				}
				return false
			case *ast.TypeSpec:
				names = append(names, n.Name.Name)
			case *ast.ValueSpec:
				for _, ident := range n.Names {
					names = append(names, ident.Name)
				}
			}
			return true
		})
	}
	if t.Log(names); len(names) > 25 || !slices.Contains(names, "Match") {
		t.Errorf("%d declarations", len(names))
	}
}

// TestHotHelpersInline fails if a change takes a helper past the compiler's budget.
func TestHotHelpersInline(t *testing.T) {
	t.Setenv("GOARCH", "amd64")
	t.Setenv("GOFLAGS", "")
	for pkg, helpers := range map[string]string{
		".":    "(*Rules).Allowed",
		"./vm": "Match newVerdict sight.decides isInsideOctet Verdict.Allowed Verdict.Winner (*machine).enter (*machine).matches (*waiting).slot (*waiting).enter",
		"./internal/program": "Open (*Head).Settles (*Head).Exclude Code.State Code.Loop Code.Rank Code.ShortRank Code.Branch Code.PastStars " +
			"Code.Sieve Sieve.Entry (*Automaton).firstChild",
		"./compile":          "(*builder).extend (*builder).bucket",
		"./internal/pattern": "NewRank NextStar Rank.Allows",
		"./internal/uri":     "Tail authorityStart",
		"./internal/octet":   "Unescape NormalPrefix",
		"./internal/word":    "Load Load32 Padded Zeros First (*Set).Index",
	} {
		_, report := goTool(t, "build", "-gcflags=-m", pkg)
		for helper := range strings.FieldsSeq(helpers) {
			if !strings.Contains(report, ": can inline "+helper+"\n") {
				t.Errorf("%s: %s does not inline; go build -gcflags=-m=2 says why", pkg, helper)
			}
		}
	}
}

// TestWithoutAssembly runs the tables again in a build that has no assembly.
func TestWithoutAssembly(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the tests again")
	}
	out, _ := goTool(t, "test", "-short", "-v", "-tags=purego", "-run=^Test(Cases|Reported|Exhaustive|Every.*|GoogleSpec)$", ".")
	if !strings.Contains(out, "--- PASS: TestExhaustive") {
		t.Errorf("the tables did not run:\n%s", out)
	}
}
