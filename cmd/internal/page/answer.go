// Package page is the tester and generator as a web page. The page holds no
// matching logic: it puts each question to Answer, over HTTP (package server)
// or in WebAssembly (./wasm).
package page

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/jsonin"
	"github.com/robotsvm/robotsvm/lint"
	"github.com/robotsvm/robotsvm/strict"
)

// MaxQuestion has room for two files at the size limit, with every other byte escaped.
const MaxQuestion = 6 * robotsvm.DefaultMaxSize

// TimeLimit is for the context of Answer. It is well within the patience of channel.js, which then takes the engine to be hung.
const TimeLimit = 10 * time.Second

// A question has an op, and the fields that it needs.
type question struct {
	op             string // test, lint, diff, generate or open
	mode           string // standard, google or strict
	extent         string // for test: "whole" if the answer must not be Partial
	robots, old    document
	crawlers, urls string // as typed
	spec           string // for generate, in JSON
	file           string // for open, in base64
}

// An answer has either Refused or what was asked for. channel.js describes it too.
type answer struct {
	Refused strict.Refusal `json:"refused,omitempty"`
	Summary string         `json:"summary,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
	Partial bool           `json:"partial,omitempty"` // it does not say where Google differs

	Results     []result       `json:"results,omitempty"` // for one crawler
	Columns     []column       `json:"columns,omitempty"` // for several
	Rows        []row          `json:"rows,omitempty"`
	Findings    []lint.Finding `json:"findings,omitempty"`
	Differences []difference   `json:"differences,omitempty"`
	Changes     []change       `json:"changes,omitempty"`
	document
}

func (a *answer) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// Answer answers a question, both in JSON. It keeps and logs nothing.
func Answer(ctx context.Context, input []byte) []byte {
	a, err := ask(ctx, input)
	if err != nil {
		a = answer{Refused: refusal(err)}
	}
	output, _ := json.Marshal(a) // plain structs
	return output
}

func ask(ctx context.Context, input []byte) (answer, error) {
	if len(input) > MaxQuestion {
		return answer{}, robotsvm.ErrTooLarge
	}
	var q question
	text := jsonin.String
	if err := jsonin.Read(input, jsonin.Object(map[string]jsonin.Value{
		"op": text(&q.op), "mode": text(&q.mode), "extent": text(&q.extent), "crawlers": text(&q.crawlers), "urls": text(&q.urls),
		"robots": text(&q.robots.Text), "encoding": text(&q.robots.Encoding), "old": text(&q.old.Text), "oldEncoding": text(&q.old.Encoding),
		"spec": text(&q.spec), "file": text(&q.file),
	})); err != nil {
		return answer{}, err
	}
	switch q.op {
	case "test":
		return test(ctx, &q)
	case "lint":
		return findings(ctx, &q)
	case "diff":
		return differences(ctx, &q)
	case "generate":
		return generate(&q)
	case "open":
		return open(q.file)
	}
	return answer{}, fmt.Errorf("unknown op %.20q", q.op)
}

func (q *question) dialect() robotsvm.Dialect {
	switch q.mode {
	case "strict":
		return robotsvm.Exact
	case "google":
		return robotsvm.Google
	}
	return robotsvm.Standard
}

func generate(q *question) (a answer, err error) {
	spec, err := strict.ParseSpec([]byte(q.spec))
	if err != nil {
		return a, err
	}
	if q.mode == "strict" {
		a.Text, err = strict.Generate(spec, strict.Limits{})
	} else {
		a.Text, err = strict.GenerateStandard(spec)
	}
	a.Summary = "The file is ready: " + count(strings.Count(a.Text, "\n"), "line")
	return a, err
}
