// Package table reads the tables of cases, whose formats are in docs/fuzzing.md.
package table

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/robotsvm/robotsvm/testdata"
)

// A Row is a question of testdata/cases.txt.
type Row struct {
	Name    string
	Robots  string
	Tokens  []string // the crawler's own, then its fallbacks
	Target  string
	Answers [3]string // in the standard, exact and google dialects
}

var field = regexp.MustCompile(`^"(\\.|[^"])*"|\S+`)

// Cases returns the rows of testdata/cases.txt.
func Cases() (rows []Row, err error) {
	var row Row
	for line := range strings.Lines(testdata.Cases) {
		fields := field.FindAllString(line, -1)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		if text, err := strconv.Unquote(fields[0]); err == nil {
			fields[0] = text
		}
		switch {
		case fields[0] == "==":
			row = Row{Name: strings.Join(fields[1:], " "), Tokens: []string{"ExampleBot"}}
		case fields[0] == "|":
			row.Robots += strings.TrimPrefix(line[1:], " ")
		case fields[0] == "as":
			row.Tokens = fields[1:]
		case len(fields) == 1:
			row.Robots += fields[0]
		case len(fields) == 2 || len(fields) == 4:
			row.Target = fields[0]
			for i := range row.Answers {
				row.Answers[i] = fields[1+i%(len(fields)-1)]
			}
			rows = append(rows, row)
		default:
			return nil, fmt.Errorf("cases.txt: bad line %q", line)
		}
	}
	return rows, nil
}

// A Report is a small form of a fault that users found in another parser, with the
// answers of the standard dialect.
type Report struct {
	Kind, Robots, Agent, URL string
	Allowed                  bool
	Line                     int
	CrawlDelay               *float64 `json:"crawl_delay"`
	Sitemaps                 []string
}

// Reported returns the rows of testdata/reported.jsonl.
func Reported() ([]Report, error) { return decode[Report]("reported.jsonl", testdata.Reported) }

// An Expectation is a row of google/robotstxt-spec-test, with Google's verdict.
type Expectation struct {
	Source, Agent, URL string
	Robots             []byte `json:"robots_b64"`
	Allowed            bool
}

// GoogleFile is the place of Google's suite within the reference data.
const GoogleFile = "cases/google-spec-test.jsonl"

// Google reads Google's suite from the named file.
func Google(name string) ([]Expectation, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return decode[Expectation](name, strings.TrimPrefix(string(data), "\uFEFF"))
}

func decode[T any](name, lines string) (rows []T, err error) {
	for decoder := json.NewDecoder(strings.NewReader(lines)); ; {
		var row T
		if err := decoder.Decode(&row); err == io.EOF {
			return rows, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: row %d: %w", name, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
}
