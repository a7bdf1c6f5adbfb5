package checker_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/checker"
)

func ExampleCheckJSON() {
	fmt.Println(checker.CheckJSON([]byte(`{
		"robots": "User-agent: *\nDisallow: /private\nAllow: /private/public\n",
		"productToken": "ExampleBot", "path": "/private/public/article"}`)))
	_, err := checker.CheckJSON([]byte(`{"robots": "", "productToken": "ExampleBot", "path": null}`))
	fmt.Println(err)
	// Output:
	// {true Allow: /private/public} <nil>
	// field "path" must be a string, not null
}

func TestInputErrors(t *testing.T) {
	type errorCase struct{ input, field, problem string }
	cases := []errorCase{
		{``, "", "is empty"},
		{`[]`, "", "must be an object"},
		{`{"robots":"",`, "", "not valid JSON"},
		{`{"robots":"","productToken":"a","path":"/"} {}`, "", "goes on"},
		{`{"robots":"","productToken":"a","Path":"/"}`, "Path", "unknown"},
		{`{"robots":"","productToken":"a","path":"/","p\u0061th":"/"}`, "path", "repeated"},
		{`{"robots":"","productToken":"","path":"/"}`, "productToken", "letters"},
		{`{"robots":"","productToken":"MJ12bot","path":"/"}`, "productToken", "letters"},
		{`{"robots":"","productToken":"a","path":"https://example.com/"}`, "path", "start with /"},
		{`{"robots":"","productToken":"a","path":""}`, "path", "start with /"},
		{strings.Repeat(" ", checker.MaxInputSize+1), "", "is over"},
	}
	good := map[string]string{"robots": `""`, "productToken": `"a"`, "path": `"/"`}
	for field := range good {
		others := ""
		for name, value := range good {
			if name != field {
				others += fmt.Sprintf(",%q:%s", name, value)
			}
		}
		cases = append(cases, errorCase{"{" + others[1:] + "}", field, "missing"})
		for value, problem := range map[string]string{
			`null`: "not null", `1`: "not a number", `true`: "not a boolean", `["/"]`: "not an array", `{}`: "not an object",
			`"\ud800"`: "surrogate", "\"\xff\"": "UTF-8", `"` + strings.Repeat("a", checker.MaxFieldLength+1) + `"`: "over 1000000",
		} {
			cases = append(cases, errorCase{fmt.Sprintf("{%q:%s%s}", field, value, others), field, problem})
		}
	}
	for _, c := range cases {
		_, err := checker.CheckJSON([]byte(c.input))
		if e, ok := errors.AsType[*checker.InputError](err); !ok || e.Field != c.field || !strings.Contains(e.Problem, c.problem) {
			t.Errorf("%.80q: got %v, want field %q: %s", c.input, err, c.field, c.problem)
		}
	}
}

func TestFullFields(t *testing.T) {
	for _, char := range []string{"a", "я", "語", "😀"} {
		const head = "User-agent: *\nDisallow: /*"
		r := checker.Request{
			Robots:       head + strings.Repeat(char, checker.MaxFieldLength-len(head)-1) + "$",
			ProductToken: strings.Repeat("a", checker.MaxFieldLength),
			Path:         "/" + strings.Repeat(char, checker.MaxFieldLength-1),
		}
		if got, err := checker.Check(r); err != nil || got.Allowed || got.MatchedRule != r.Robots[len("User-agent: *\n"):] {
			t.Errorf("%s: got %.60v, %v", char, got, err)
		}
	}
}

func TestNothingIsForgiven(t *testing.T) {
	got, err := checker.Check(checker.Request{Robots: "User-agent: *\nDisalow: /\nDisallow /\nDisallow: *", ProductToken: "a", Path: "/"})
	if got != (checker.Result{Allowed: true}) || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
