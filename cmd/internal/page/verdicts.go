package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/agents"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/strict"
)

const (
	maxURLs      = 1000
	maxListBytes = 1 << 20
	largeFile    = 100 << 10 // from here on, reading it for Google too would slow an edit
	shownMatches = 100       // for each URL; the page says how many more there are
)

// A result is the verdict for one crawler on a URL, with all its grounds.
type result struct {
	explain.Result
	Cause       string `json:"cause,omitempty"` // if no rule won, and not for want of one
	MoreMatches int    `json:"moreMatches,omitempty"`
}

// test answers for the crawlers that were typed or, if none was, for all that the file tells apart.
func test(ctx context.Context, q *question) (a answer, err error) {
	if max(len(q.urls), len(q.crawlers)) > maxListBytes {
		return a, strict.Refusal{{Cause: "the list is longer than 1 MiB", Mend: "test it in parts"}}
	}
	body, urls := q.robots.bytes(), lines.Values(q.urls)
	if len(urls) > maxURLs {
		return a, strict.Refusal{{Cause: fmt.Sprintf("there are more than %d URLs", maxURLs), Mend: "test them in parts"}}
	}
	names, err := readCrawlers(q, &a)
	if err = cmp.Or(err, syntax.CheckFile(body, q.dialect(), robotsvm.DefaultMaxSize), checkStrictly(q, body, urls)); err != nil {
		return a, err
	}
	if urls == nil {
		return answer{Summary: "Enter a URL to see its verdict"}, nil
	}
	if names == nil {
		names = namesIn(body, q.dialect())
	}
	a.Partial = len(body) > largeFile && q.dialect() != robotsvm.Google && q.extent != "whole"
	if len(names) > 1 {
		err := a.tabulate(ctx, body, q.dialect(), names, urls)
		return a, err
	}

	rules, google, err := withGoogle(q.dialect(), a.Partial, func(d robotsvm.Dialect) (*robotsvm.Rules, error) {
		return robotsvm.Compile(body, agents.Token(names[0]), robotsvm.WithDialect(d))
	})
	if err != nil {
		return a, err
	}
	crawler, verdicts := explain.NewCrawler(rules, google), tally{}
	for _, url := range urls {
		if err := ctx.Err(); err != nil {
			return a, err
		}
		r := forDisplay(crawler.Explain(url))
		a.Results = append(a.Results, r)
		verdicts[r.Verdict]++
	}
	a.Summary = verdicts.String()
	return a, nil
}

// withGoogle returns what read makes of a file in d, and in the Google dialect or, if partial, in d again.
func withGoogle[T any](d robotsvm.Dialect, partial bool, read func(robotsvm.Dialect) (T, error)) (ours, google T, err error) {
	if ours, err = read(d); err != nil || partial || d == robotsvm.Google {
		return ours, ours, err
	}
	google, err = read(robotsvm.Google)
	return ours, google, err
}

// checkStrictly returns the refusal of the strict mode, with each URL at its place in the field.
func checkStrictly(q *question, body []byte, urls []string) error {
	if q.mode != "strict" {
		return nil
	}
	_, err := strict.Compile(body, agents.Token(syntax.Wildcard), urls, strict.Limits{})
	faults, _ := errors.AsType[strict.Refusal](err)
	type place struct{ line, indent int }
	var places []place
	for number, line := range lines.All(q.urls) {
		if url := strings.TrimLeftFunc(line, unicode.IsSpace); url != "" {
			places = append(places, place{number, utf8.RuneCountInString(line[:len(line)-len(url)])})
		}
	}
	for i, f := range faults {
		if f.Input == strict.InputURLs {
			faults[i].Line, faults[i].Column = places[f.Line-1].line, places[f.Line-1].indent+f.Column
		}
	}
	return err
}

// forDisplay bounds a result's size, and makes invisible characters visible.
func forDisplay(full explain.Result) result {
	r := result{Result: full, MoreMatches: max(0, len(full.Matches)-shownMatches)}
	r.Cause = explain.Grounds(&robotsvm.Decision{Reason: r.Reason})
	r.Matches = r.Matches[:len(r.Matches)-r.MoreMatches]
	for i := range r.Matches {
		r.Matches[i].Text = short(r.Matches[i].Text)
	}
	for i := range r.Usage {
		r.Usage[i].Text = short(r.Usage[i].Text)
	}
	if r.Google != nil {
		r.Google.Rule = short(r.Google.Rule)
	}
	r.Rule, r.URL, r.Path = short(r.Rule), short(r.URL), short(r.Path)
	return r
}

// A tally counts URLs by their verdict.
type tally map[string]int

const mixed = "disallowed for some crawlers"

func (t tally) String() string {
	var counts []string
	for _, verdict := range []string{"allowed", "disallowed", mixed, "invalid"} {
		if t[verdict] > 0 {
			counts = append(counts, fmt.Sprint(t[verdict], " ", verdict))
		}
	}
	return strings.Join(counts, ", ")
}
