// Package page is the tester and generator as a web page. The page holds no
// matching logic: it puts each question to Answer, over HTTP (package server)
// or in WebAssembly (./wasm).
package page

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/cmd/internal/printable"
	"github.com/robotsvm/robotsvm/internal/jsonin"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/lint"
	"github.com/robotsvm/robotsvm/strict"
)

const (
	// MaxQuestion has room for a file at the size limit with every other byte escaped.
	MaxQuestion = 4 * robotsvm.DefaultMaxSize

	maxURLs      = 1000
	maxURLBytes  = 1 << 20
	timeLimit    = 5 * time.Second
	shownMatches = 100 // for each URL; the page says how many more there are
	shownText    = 300 // characters of a rule
)

// A question has an Op, and the fields that it needs.
type question struct {
	op                        string // test, lint, generate or open
	robots, token, urls, mode string
	spec                      string // for generate, in JSON
	file                      string // for open, in base64
}

// An answer has either Refused or what was asked for.
type answer struct {
	Refused  strict.Refusal `json:"refused,omitempty"`
	Results  []result       `json:"results,omitempty"`
	Findings []lint.Finding `json:"findings,omitempty"`
	Text     string         `json:"text,omitempty"`
	Notice   string         `json:"notice,omitempty"`
}

type result struct {
	explain.Result
	Cause       string `json:"cause,omitempty"` // if no rule won, and not for want of one
	MoreMatches int    `json:"moreMatches,omitempty"`
}

// Answer answers a question, both in JSON. It keeps and logs nothing.
func Answer(ctx context.Context, input []byte) []byte {
	a, err := ask(ctx, input)
	if refusal, ok := errors.AsType[strict.Refusal](err); ok {
		a = answer{Refused: refusal}
	} else if err != nil {
		a = answer{Refused: strict.Refusal{{Cause: err.Error()}}}
	}
	output, _ := json.Marshal(a) // plain structs
	return output
}

func ask(ctx context.Context, input []byte) (answer, error) {
	if len(input) > MaxQuestion {
		return answer{}, fmt.Errorf("the input is too large: a robots.txt may have %d bytes", robotsvm.DefaultMaxSize)
	}
	var q question
	text := jsonin.String
	if err := jsonin.Read(input, jsonin.Object(map[string]jsonin.Value{
		"op": text(&q.op), "robots": text(&q.robots), "token": text(&q.token), "urls": text(&q.urls), "mode": text(&q.mode),
		"spec": text(&q.spec), "file": text(&q.file),
	})); err != nil {
		return answer{}, err
	}
	switch q.op {
	case "test":
		return test(ctx, q)
	case "lint":
		findings, err := lint.Check(ctx, []byte(q.robots))
		return answer{Findings: findings}, err
	case "generate":
		spec, err := strict.ParseSpec([]byte(q.spec))
		if err != nil {
			return answer{}, err
		}
		document, err := strict.Generate(spec, strict.Limits{})
		return answer{Text: document}, err
	case "open":
		return open(q.file)
	}
	return answer{}, fmt.Errorf("unknown op %.20q", q.op)
}

func test(ctx context.Context, q question) (a answer, err error) {
	if len(q.urls) > maxURLBytes {
		return a, fmt.Errorf("the URLs have more than %d bytes: use the command robotsvm check", maxURLBytes)
	}
	body, token, urls := []byte(q.robots), strings.TrimSpace(q.token), lines.Values(q.urls)
	if len(urls) > maxURLs {
		return a, fmt.Errorf("there are more than %d URLs: use the command robotsvm check", maxURLs)
	}
	var rules *robotsvm.Rules
	if q.mode == "strict" {
		rules, err = strict.Compile(body, token, urls, strict.Limits{})
	} else {
		var d robotsvm.Dialect
		if err = d.UnmarshalText([]byte(q.mode)); err == nil {
			rules, err = robotsvm.Compile(body, token, robotsvm.WithDialect(d))
		}
	}
	if err != nil {
		return a, err
	}
	google, err := robotsvm.Compile(body, token, robotsvm.WithDialect(robotsvm.Google))
	if err != nil {
		return a, err
	}

	deadline := time.Now().Add(timeLimit)
	for _, url := range urls {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return answer{}, fmt.Errorf("the test takes more than %v: try fewer URLs", timeLimit)
		}
		a.Results = append(a.Results, forDisplay(explain.URL(rules, google, url)))
	}
	return a, nil
}

// forDisplay bounds a result's size, and makes invisible characters visible.
func forDisplay(full explain.Result) result {
	shorten := func(text *string) {
		short := fmt.Sprintf("%.*s", shownText, *text)
		if len(short) < len(*text) {
			short += "…"
		}
		*text = printable.String(short)
	}
	r := result{Result: full, MoreMatches: max(0, len(full.Matches)-shownMatches)}
	r.Cause = explain.Grounds(&robotsvm.Decision{Reason: r.Reason})
	r.Matches = r.Matches[:len(r.Matches)-r.MoreMatches]
	for i := range r.Matches {
		shorten(&r.Matches[i].Text)
	}
	if r.Google != nil {
		shorten(&r.Google.Rule)
	}
	shorten(&r.Rule)
	shorten(&r.URL)
	shorten(&r.Path)
	return r
}

// open returns the text of a file for the editor. A browser would replace bytes
// that are not UTF-8, and the page would then test another file.
func open(encoded string) (a answer, err error) {
	body, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return a, err
	}
	if _, err := robotsvm.Parse(body); err != nil {
		return a, err
	}
	a.Text = syntax.Decode(body, syntax.Standard)
	for number, line := range lines.All(a.Text) {
		if !utf8.ValidString(line) {
			return answer{}, fmt.Errorf("line %d of that file is not UTF-8, so the editor cannot hold it: save it as UTF-8, or use the command robotsvm check", number)
		}
	}
	if !utf8.Valid(body) {
		a.Notice = "That file is UTF-16, in which Google and most other crawlers find no rules. These results hold once it is saved as UTF-8."
	}
	return a, nil
}
