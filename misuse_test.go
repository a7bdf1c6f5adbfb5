package robotsvm_test

import (
	"errors"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/normalize"
	"github.com/robotsvm/robotsvm/vm"
)

// TestErrorsNeverAllow goes on with what the engine's packages return beside an error.
func TestErrorsNeverAllow(t *testing.T) {
	allowAll, huge := []byte("User-agent: *\nAllow: /"), make([]byte, robotsvm.MaxSize+1)
	check := func(name string, want error) func(compile.Program, error) {
		return func(p compile.Program, err error) {
			if err == nil || want != nil && !errors.Is(err, want) {
				t.Errorf("%s: got the error %v", name, err)
			}
			for _, target := range []string{"/", "/a", "/%61", "https://h?q"} {
				if vm.Match(&p, target).Allowed() {
					t.Errorf("%s: %s is allowed", name, target)
				}
			}
		}
	}
	check("token", robotsvm.ErrToken)(compile.Compile(allowAll, normalize.Standard, "a/1"))
	check("fallback", robotsvm.ErrToken)(compile.Compile(allowAll, normalize.Google, "a", ""))
	check("size", robotsvm.ErrTooLarge)(compile.Compile(huge, normalize.Standard, "a"))
	check("dialect", nil)(compile.Compile(allowAll, 3, "a"))
	check("token for a file", robotsvm.ErrToken)(compile.For(compile.File{}, "*"))

	file, err := compile.Parse(huge, normalize.Standard)
	p, _ := compile.For(file, "a")
	check("size of a file", robotsvm.ErrTooLarge)(p, err)
}

func TestZeroValues(t *testing.T) {
	for _, v := range []vm.Verdict{{}, vm.Match(nil, "/")} {
		if line, _, _ := v.Winner(); v.Allowed() || v.Invalid() || v.RobotsTxt() || line != 0 {
			t.Errorf("got %+v", v)
		}
	}
	var empty compile.Program
	fromFile, err := compile.For(compile.File{}, "a")
	if err != nil || fromFile.String() != empty.String() || !vm.Match(&empty, "/a").Allowed() || vm.Match(&empty, "a").Allowed() {
		t.Errorf("the zero File gives %v, %v, and the zero Program is %v", fromFile, err, empty)
	}
	if vm.MatchAll(nil, "/") != nil || vm.MatchAll(&empty, "/") != nil || robotsvm.DisallowAll().Matches("/") != nil {
		t.Error("a rule matched where there is none")
	}
}

// TestVerdictOutlivesItsProgram puts another program in the variable that was matched.
func TestVerdictOutlivesItsProgram(t *testing.T) {
	p, _ := compile.Compile([]byte("User-agent: *\nAllow: /b\nDisallow: /private"), normalize.Standard, "a")
	v := vm.Match(&p, "/%70rivate")
	p = compile.Program{}
	if line, specificity, text := v.Winner(); v.Allowed() || line != 3 || specificity != 8 || text != "Disallow: /private" || !vm.Match(&p, "/private").Allowed() {
		t.Errorf("got %v, %d, %d, %q", v.Allowed(), line, specificity, text)
	}
}

// TestNormalizeTakesAnything gives each function every short text of awkward pieces.
func TestNormalizeTakesAnything(t *testing.T) {
	for _, text := range words(4, "/", "#", "%", "%2F", "*", "$", "?", "h://h", "\xAF", "\x00") {
		for d := range normalize.Google + 2 {
			path := string(normalize.AppendPath(nil, text, d))
			tail, normal := normalize.Tail(text, d)
			if (tail == "") != (path == "") || normal && tail != path || len(path) > 2*len(text)+1 {
				t.Fatalf("%v, %q: path %q, tail %q, %v", d, text, path, tail, normal)
			}
			if url := "h://h" + normalize.Format(path, d); path != "" && string(normalize.AppendPath(nil, url, d)) != path {
				t.Fatalf("%v, %q: %q does not have the path %q", d, text, url, path)
			}
			normalize.Format(text, d)
			normalize.AppendPattern(nil, text, d)
		}
	}
}
