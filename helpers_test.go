package robotsvm_test

import (
	"bytes"
	"encoding/json"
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

func readJSONLines[T any](t *testing.T, name string) []T {
	t.Helper()
	var rows []T
	for line := range bytes.Lines(readFile(t, name)) {
		var row T
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatalf("%s:%d: %v", name, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	return rows
}

func mustParse(t *testing.T, robots string, opts ...robotsvm.Option) *robotsvm.File {
	t.Helper()
	file, err := robotsvm.Parse([]byte(robots), opts...)
	if err != nil {
		t.Fatal(err)
	}
	return file
}
