package filter

import (
	"slices"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/list"
	"github.com/robotsvm/robotsvm/index"
	"github.com/robotsvm/robotsvm/internal/origin"
	"github.com/robotsvm/robotsvm/internal/sent"
	"github.com/robotsvm/robotsvm/usage"
)

// A worker judges the rows of batches, with scratch memory of its own.
type worker struct {
	*Filter
	printer
	tally   tally
	targets [blockRows]target
	queries []robotsvm.Query
	plain   []byte

	_ [64]byte // keeps two workers out of one cache line
}

func (w *worker) run(todo <-chan *batch, stop <-chan struct{}) {
	for {
		select {
		case b := <-todo:
			w.process(b)
			b.done <- struct{}{}
		case <-stop:
			return
		}
	}
}

// blockRows go through each step together. With many hosts each step misses the
// processor's caches, and in a short loop those misses overlap.
const blockRows = 64

// A target is the URL of a row, cut after its origin. The site of a bad row is nil.
type target struct {
	prefix, tail string
	hash         uint64
	site         *site
}

func (w *worker) process(b *batch) {
	rows, lines := b.Rows()
	for block := range slices.Chunk(rows, blockRows) {
		found, err := w.findSites(block)
		w.judge(b, block[:found])
		if b.err = err; err != nil {
			lines = block[found].Line - 1
			break
		}
	}
	if b.lines = lines; w.pack != nil && len(b.out) > 0 {
		b.out, w.plain = w.pack(w.plain[:0], b.out), b.out
	}
}

// findSites sets the targets of rows. It returns how many, which is fewer only with an error.
func (w *worker) findSites(rows []list.Row) (int, error) {
	targets := w.targets[:len(rows)]
	for i := range rows {
		targets[i].prefix, targets[i].tail = origin.Prefix(rows[i].URL)
	}
	w.cache.sites.findAll(targets)
	for i := range targets {
		t, row := &targets[i], &rows[i]
		if row.Err == nil && t.site == nil {
			var err error
			if t.site, err = w.cache.site(t.prefix, &w.tally); err != nil && err != index.ErrInvalidURL {
				return i, err
			}
			row.Err = err
		}
		if row.Err != nil {
			t.site = nil
		} else {
			w.tally.addDate(t.site.date)
		}
	}
	return len(rows), nil
}

// judge adds to b what comes of rows. The line that decides is that of the first crawler
// with the worst verdict or, if all may fetch the row, that of the last.
func (w *worker) judge(b *batch, rows []list.Row) {
	queries := w.queries[:0]
	for k := range rows {
		t := &w.targets[k]
		for i := 0; t.site != nil && i < len(t.site.classes); i++ {
			queries = slices.Grow(queries, 1)[:len(queries)+1]
			q := &queries[len(queries)-1] // filled in place: copying a literal stalls on its narrow stores
			q.Rules, q.Target = t.site.classes[i].rules, t.tail
		}
	}
	robotsvm.DecideEach(queries)
	w.queries = queries

	for i := range rows {
		t, worst, line := &w.targets[i], noRule, 0
		switch {
		case t.site == nil:
			worst, b.bad = badRow, append(b.bad, rows[i])
		case len(t.site.classes) == 0:
			worst = noFile
		default:
			plain := sent.IsPlain(t.tail)
			for k := range t.site.classes {
				c := &t.site.classes[k]
				o, by := w.outcome(c, &queries[k], plain)
				w.tally.addCrawlers(o.verdict(), c.members)
				if o.verdict() > worst.verdict() || worst.verdict() == allowed && c.hasLast {
					worst, line = o, by
				}
			}
			queries = queries[len(t.site.classes):]
		}
		w.tally.rows[worst]++
		b.out = w.appendRow(b.out, rows[i].Text, worst, line, worst.passes(w.AllowUnknown))
	}
}

// outcome returns that of a query for a class. Its Decision is enough only for a plain target.
func (w *worker) outcome(c *class, q *robotsvm.Query, plain bool) (_ outcome, line int) {
	if !plain {
		q.Decision = sent.Judge(q.Target, func(form string) (robotsvm.Decision, bool) {
			d := c.rules.Decide(form)
			return d, d.Allowed
		})
	}
	if q.Decision.Allowed && c.preferences != nil {
		for _, use := range w.Uses {
			if p := preference(c, q.Target, plain, use); p.Answer == usage.No {
				return notForUse + outcome(use), p.Line
			}
		}
	}
	return outcomeOf(&q.Decision), q.Decision.Line
}

func preference(c *class, tail string, plain bool, use usage.Use) usage.Preference {
	if plain {
		return c.preferences.Decide(tail, use)
	}
	return sent.Judge(tail, func(form string) (usage.Preference, bool) {
		p := c.preferences.Decide(form, use)
		return p, p.Answer != usage.No
	})
}
