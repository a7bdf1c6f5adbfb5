package robotsvm_test

import (
	"testing"

	"github.com/robotsvm/robotsvm"
)

func mustCompile(t testing.TB, robots, token string, opts ...robotsvm.Option) *robotsvm.Rules {
	t.Helper()
	rules, err := robotsvm.Compile([]byte(robots), token, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func mustParse(t *testing.T, robots string, opts ...robotsvm.Option) *robotsvm.File {
	t.Helper()
	file, err := robotsvm.Parse([]byte(robots), opts...)
	if err != nil {
		t.Fatal(err)
	}
	return file
}
