package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/command"
	"github.com/robotsvm/robotsvm/bench/corpus"
)

func TestConform(t *testing.T) {
	t.Setenv(corpus.Env, "")
	faulty := filepath.Join(t.TempDir(), "faulty.exe")
	if _, err := command.Output(t.Context(), "go", "build", "-o", faulty, "../../bench/peer/testdata/faulty"); err != nil {
		t.Fatal(err)
	}
	const ranOn = `generated +60 +60 .*`
	for _, c := range []struct {
		engine   string
		findings bool
		want     string
	}{
		{"right :", false, `case tables +2\d\d +2\d\d +0 +0 +0\n` + ranOn + `suite was not run.*<<nil>>`},
		{"lax \uFEFFUser", false, `== Left open by the RFC\n\nbyte order marks: \d+\n +1 \| "\\ufeffUser.*<<nil>>`},
		{"lax Sitemap:", true, `== Against RFC 9309\n\nother records \(RFC 9309 section 2.2.4\): \d+\n.{10,150}\n token   ExampleBot\n   URL   https://example.com/\nengine   allowed\noracle   disallowed by line`},
		{"refuse foobot", true, `engine   refused: "not for me"`},
		{"crash foobot", true, ranOn + `== No answer\n\ncrashed: [1-9]\d\n +1 \| [^\n]*foobot\n token.*a planted crash`},
		{"rubbish foobot", true, ranOn + `printed rubbish: [1-9]\d\n`},
		{"crash e", false, `case tables +\d+ .*<gave up on crash-1 after 40 cases`},
	} {
		var out strings.Builder
		err := run(t.Context(), append([]string{"-cases=60", "-limit=1m", faulty}, strings.Fields(c.engine)...), &out)
		if report := fmt.Sprintf("%s<%v>", &out, err); errors.Is(err, errFindings) != c.findings || !regexp.MustCompile("(?s)"+c.want).MatchString(report) {
			t.Errorf("%s: want %s in\n%s", c.engine, c.want, report)
		}
	}
}
