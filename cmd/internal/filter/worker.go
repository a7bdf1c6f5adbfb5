package filter

import (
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
	tally tally
	last  *site // rows are often grouped by host
	plain []byte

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

func (w *worker) process(b *batch) {
	var rows []list.Row
	rows, b.lines = b.Rows()
	for i := range rows {
		row := &rows[i]
		o, line, err := w.judge(row)
		if err != nil {
			b.lines, b.err = row.Line-1, err
			break
		}
		if w.tally.rows[o]++; o == badRow {
			b.bad = append(b.bad, *row)
		}
		b.out = w.appendRow(b.out, row.Text, o, line, o.passes(w.AllowUnknown))
	}
	if w.pack != nil && len(b.out) > 0 {
		b.out, w.plain = w.pack(w.plain[:0], b.out), b.out
	}
}

// judge returns what comes of a row, and the line that decides. That is the line of
// the first crawler with the worst verdict or, if all may fetch it, of the last.
func (w *worker) judge(row *list.Row) (worst outcome, line int, err error) {
	if row.Err != nil {
		return badRow, 0, nil
	}
	prefix, tail := origin.Prefix(row.URL)
	s := w.last
	if s == nil || s.prefix != prefix {
		if s, err = w.cache.site(prefix, &w.tally); err == index.ErrInvalidURL {
			row.Err = err
			return badRow, 0, nil
		} else if err != nil {
			return 0, 0, err
		}
		w.last = s
		w.tally.addDate(s.date)
	}
	if len(s.classes) == 0 {
		return noFile, 0, nil
	}
	plain := sent.IsPlain(tail)
	for i := range s.classes {
		c := &s.classes[i]
		o, by := w.decide(c, tail, plain)
		w.tally.addCrawlers(o.verdict(), c.members)
		if o.verdict() > worst.verdict() || worst.verdict() == allowed && c.hasLast {
			worst, line = o, by
		}
	}
	return worst, line, nil
}

func (w *worker) decide(c *class, tail string, plain bool) (_ outcome, line int) {
	var d robotsvm.Decision
	if plain {
		d = c.rules.Decide(tail)
	} else {
		d = sent.Judge(tail, func(form string) (robotsvm.Decision, bool) {
			d := c.rules.Decide(form)
			return d, d.Allowed
		})
	}
	if d.Allowed && c.preferences != nil {
		for _, use := range w.Uses {
			if p := preference(c, tail, plain, use); p.Answer == usage.No {
				return notForUse + outcome(use), p.Line
			}
		}
	}
	return outcomeOf(&d), d.Line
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
