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
	"github.com/robotsvm/robotsvm/fuzz/table"
	"github.com/robotsvm/robotsvm/fuzz/trial"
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
	var loaded string
	var pair *trial.Pair
	for _, row := range rows {
		fields := strings.Split(row, "\t")
		agent, url, want := fields[0], fields[1], fields[column]+" "+fields[column+1]
		if host, _ := corpus.Split(url); loaded != agent+" "+host {
			body := readFile(t, filepath.Join(dir, "robots", host+".txt"))
			loaded = agent + " " + host
			pair = trial.New(t, dialect, body, agent)
		}
		r := pair.Check(url)
		if got := fmt.Sprint(map[bool]string{true: "allowed", false: "disallowed"}[r.Allowed], " ", r.Winner().Line); got != want {
			t.Errorf("%s %s: got %s, want %s", agent, url, got, want)
		}
	}
	t.Logf("%d rows", len(rows))
}

func TestGoogleSpec(t *testing.T) {
	suite, err := table.Google(corpus.Path(t, table.GoogleFile))
	if err != nil {
		t.Fatal(err)
	}
	var verdicts, tokenErrors int
	for _, c := range suite {
		if _, err := robotsvm.Compile(c.Robots, c.Agent, robotsvm.WithDialect(robotsvm.Google)); errors.Is(err, robotsvm.ErrToken) {
			tokenErrors++
			continue
		}
		verdicts++
		if got := trial.New(t, robotsvm.Google, c.Robots, c.Agent).Crowd().Check(c.URL); got.Allowed != c.Allowed {
			t.Errorf("%s: %s %s: got %+v, want allowed %v", c.Source, c.Agent, c.URL, got, c.Allowed)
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
