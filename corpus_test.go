package robotsvm_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/oracle"
)

// TestCorpus holds engine and oracle to the expected verdict and line for every
// URL of the real files.
func TestCorpus(t *testing.T) {
	for _, name := range []string{"crawl", "wide"} {
		for column, dialect := range map[int]robotsvm.Dialect{2: robotsvm.Standard, 4: robotsvm.Google} {
			t.Run(name+"/"+dialect.String(), func(t *testing.T) {
				t.Parallel()
				testCorpus(t, corpus.Path(t, "corpus/"+name), dialect, column)
			})
		}
	}
}

func testCorpus(t *testing.T, dir string, dialect robotsvm.Dialect, column int) {
	rows := strings.Split(strings.TrimSuffix(string(readFile(t, filepath.Join(dir, "expected.tsv"))), "\n"), "\n")[1:]
	var (
		loaded string
		rules  *robotsvm.Rules
		slow   oracle.File
	)
	answer := func(allowed bool, line int) string {
		return fmt.Sprint(map[bool]string{true: "allowed", false: "disallowed"}[allowed], " ", line)
	}
	for _, row := range rows {
		fields := strings.Split(row, "\t")
		agent, url, want := fields[0], fields[1], fields[column]+" "+fields[column+1]
		if host, _ := corpus.Split(url); loaded != agent+" "+host {
			body := readFile(t, filepath.Join(dir, "robots", host+".txt"))
			loaded = agent + " " + host
			rules, slow = mustCompile(t, string(body), agent, robotsvm.WithDialect(dialect)), oracle.Read(oracle.Dialect(dialect), body, agent)
		}
		if d := rules.Decide(url); answer(d.Allowed, d.Line) != want {
			t.Errorf("engine: %s %s: got %+v, want %s", agent, url, d, want)
		}
		if r := slow.Decide(url); answer(r.Allowed, r.Winner().Line) != want {
			t.Errorf("oracle: %s %s: got %+v, want %s", agent, url, r, want)
		}
	}
	t.Logf("%d rows", len(rows))
}

func TestGoogleSpec(t *testing.T) {
	type expectation struct {
		Source, Agent, URL string
		Robots             []byte `json:"robots_b64"`
		Allowed            bool
	}
	var verdicts, tokenErrors int
	for _, c := range readJSONLines[expectation](t, corpus.Path(t, "cases/google-spec-test.jsonl")) {
		rules, err := robotsvm.Compile(c.Robots, c.Agent, robotsvm.WithDialect(robotsvm.Google))
		if errors.Is(err, robotsvm.ErrToken) {
			tokenErrors++
			continue
		}
		verdicts++
		engine, slow := rules.Allowed(c.URL), oracle.Decide(oracle.Google, c.Robots, c.URL, c.Agent).Allowed
		if engine != c.Allowed || slow != c.Allowed {
			t.Errorf("%s: %s %s: engine %v, oracle %v, want %v", c.Source, c.Agent, c.URL, engine, slow, c.Allowed)
		}
	}
	if verdicts != 397 || tokenErrors != 3 {
		t.Errorf("%d verdicts and %d token errors, want 397 and 3", verdicts, tokenErrors)
	}
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
