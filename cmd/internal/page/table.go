package page

// This file makes the table of URLs by crawlers.

import (
	"context"
	"slices"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/agents"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/usage"
)

const (
	// Up to ownColumns crawlers have one each. Of more, those with the same answers share one.
	ownColumns = 8
	// A crawler with rules of its own costs a pass over the file's records, and a cell for each URL.
	// Those past maxWork are left out, which bounds both the time and the table.
	maxWork, cellWork = 1_000_000, 50
)

type column struct {
	Names []string `json:"names"`
	cells []cell
}

type row struct {
	URL   string `json:"url"`
	Cells []cell `json:"cells"`
}

type cell struct {
	says
	Line int `json:"line,omitempty"` // if it is the same for all of the column
}

// says is what crawlers have in common if they share a column.
type says struct {
	Verdict       string `json:"verdict"`
	GoogleDiffers bool   `json:"googleDiffers,omitempty"`
	// Usage has the answers for search, ai-input and ai-train.
	Usage [usage.AITrain + 1]usage.Answer `json:"usage,omitzero"`
}

// A reading is a file in one dialect.
type reading struct {
	*robotsvm.File
	directory *syntax.Directory
}

func (a *answer) tabulate(ctx context.Context, body []byte, d robotsvm.Dialect, names, urls []string) error {
	ours, googles, err := withGoogle(d, a.Partial, func(d robotsvm.Dialect) (reading, error) {
		file, err := robotsvm.Parse(body, robotsvm.WithDialect(d))
		return reading{file, syntax.NewDirectory(body, d)}, err
	})
	if err != nil {
		return err
	}
	audiences, leftOut := map[[2]string][]cell{}, 0
	most := max(ownColumns, maxWork/(len(ours.directory.Records())+cellWork*len(urls)))
	for _, name := range names {
		key := [2]string{ours.directory.Audience(name), googles.directory.Audience(name)}
		if audiences[key] == nil && len(audiences) == most {
			leftOut++
			continue
		}
		if audiences[key] == nil {
			rules, err := ours.Rules(agents.Token(name))
			google := rules
			if err == nil && googles != ours {
				google, err = googles.Rules(agents.Token(name))
			}
			if err != nil {
				return err
			}
			audiences[key] = cells(ctx, explain.NewCrawler(rules, google), urls)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		a.addColumn(name, audiences[key], len(names) > ownColumns)
	}

	verdicts := tally{}
	for i, url := range urls {
		r, verdict := row{URL: short(url)}, a.Columns[0].cells[i].Verdict
		for _, c := range a.Columns {
			if r.Cells = append(r.Cells, c.cells[i]); c.cells[i].Verdict != verdict {
				verdict = mixed
			}
		}
		a.Rows = append(a.Rows, r)
		verdicts[verdict]++
	}
	if a.Summary = verdicts.String(); leftOut > 0 {
		a.Summary += "; " + count(leftOut, "crawler") + " not tested"
		a.note("The table has no room for %s. To test one, put its name under Crawlers.", count(leftOut, "more crawler"))
	}
	return nil
}

// cells stops early once ctx is done.
func cells(ctx context.Context, crawler *explain.Crawler, urls []string) []cell {
	cells := make([]cell, len(urls))
	for i := 0; i < len(urls) && ctx.Err() == nil; i++ {
		r := crawler.Brief(urls[i])
		cells[i] = cell{says{Verdict: r.Verdict, GoogleDiffers: r.Google != nil}, r.Line}
		for _, p := range r.Usage {
			cells[i].Usage[p.Use] = p.Answer
		}
	}
	return cells
}

func (a *answer) addColumn(name string, cells []cell, mayShare bool) {
	at := slices.IndexFunc(a.Columns, func(c column) bool {
		return mayShare && slices.EqualFunc(c.cells, cells, func(x, y cell) bool { return x.says == y.says })
	})
	if at < 0 {
		at, a.Columns = len(a.Columns), append(a.Columns, column{cells: slices.Clone(cells)})
	}
	c := &a.Columns[at]
	c.Names = append(c.Names, name)
	for i := range cells {
		if c.cells[i].Line != cells[i].Line {
			c.cells[i].Line = 0
		}
	}
}
