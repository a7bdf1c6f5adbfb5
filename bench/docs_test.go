package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/performance.md from docs/run")

// TestDocsShowTheRun holds the tables of all engines to the raw run that integration/engines/record made.
func TestDocsShowTheRun(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile("../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	var run revision
	if err := run.read(bytes.NewReader(read("run/speed.txt"))); err != nil {
		t.Fatal(err)
	}
	columns := [][2]string{{"crawl", "match-url"}, {"wide", "match-url"}, {"recent", "match-url"}, {"crawl", "compile"}, {"recent", "compile"}}
	find := func(column [2]string, engine string) *cell {
		return run.cells[benchmarkName(column[0], column[1], engine)]
	}

	speed := "| Engine | Match: `corpus/crawl` | `corpus/wide` | recent files | Read and one verdict: `corpus/crawl` | recent files |\n|---|---|---|---|---|---|\n| robotsvm |"
	for _, column := range columns {
		speed += " " + find(column, ours.name).median() + " |"
	}
	conformance := "| Engine | Cases | Same verdict | Against RFC 9309 | Left open by it | No answer | The commonest departure |\n|---|---|---|---|---|---|---|"
	for _, name := range run.names {
		c := run.cells[name]
		if [2]string{c.workload, c.measure} != columns[0] || c.engine.name == ours.name {
			continue
		}
		engine := c.engine.name
		speed += "\n| " + engine + " |"
		for _, column := range columns {
			speed += " " + ratio(find(column, engine), find(column, ours.name)) + " |"
		}
		report := regexp.MustCompile(`\ntotal(.*)\n(?:\n== Against RFC 9309\n\n(.*) \(RFC)?`).FindSubmatch(read("run/" + engine + ".txt"))
		conformance += fmt.Sprintf("\n| [%s](run/%[1]s.txt) | %s | %s |", engine, strings.Join(strings.Fields(string(report[1])), " | "), markdown.Replace(string(report[2])))
	}

	const start, end = "<!-- from docs/run -->\n", "<!-- end -->\n"
	page := string(read("performance.md"))
	before, rest, _ := strings.Cut(page, start)
	_, after, found := strings.Cut(rest, end)
	want := before + start + "\n" + speed + "\n\n" + conformance + "\n\n" + end + after
	if *update && found {
		if err := os.WriteFile("../docs/performance.md", []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Errorf("docs/performance.md should have, as -update writes:\n%s\n\n%s", speed, conformance)
	}
}
