package index

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/robotsvm/robotsvm/internal/outcome"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A history weighs the captures of one origin, and of the URLs that they lead to.
type history struct {
	*Index
	known map[hop]capture // or redirects that fan out would take exponential time
}

// A hop is a URL, reached after so many redirects.
type hop struct {
	url       string
	redirects int
}

// inForce returns the capture of url that counts, with what it stands for filled in.
//
// A file stays in force until another is served or the site says that it has none.
// All else says that the archiver was shut out, and counts only if there is no file.
// So the captures are read from the newest, and mostly that one decides.
func (h *history) inForce(url string, redirects int) (newest capture, err error) {
	all, err := h.captures(url)
	if err != nil {
		return capture{}, err
	}
	for ended := false; len(all) > 0 && !ended; {
		var best capture
		for date := all[len(all)-1].date; len(all) > 0 && all[len(all)-1].date.Equal(date); all = all[:len(all)-1] {
			c, err := h.meaning(all[len(all)-1], redirects)
			if err != nil {
				return capture{}, err
			}
			if best.isHostFile() && date.Equal(hostFileDate) && best.file != c.file {
				return capture{}, errDiffer(c.table.name, best.table.name, url)
			}
			best, ended = greater(best, c), ended || c.kind == gone
		}
		if best.kind == served {
			return best, nil
		}
		if newest.kind <= repeat {
			newest = best
		}
	}
	if newest.kind == repeat { // of nothing
		newest.kind = lost
	}
	return newest, nil
}

// greater returns the one that counts of two captures with equal dates. The dates
// that they have are those of the captures that they stand for.
func greater(a, b capture) capture {
	order := cmp.Or(cmp.Compare(a.kind, b.kind), bytes.Compare(a.file.sum[:], b.file.sum[:]), cmp.Compare(b.flags(), a.flags()), a.date.Compare(b.date))
	if order < 0 {
		return b
	}
	return a
}

// captures returns those of url, by date.
func (h *history) captures(url string) (all []capture, err error) {
	err = h.scan(appendURL(nil, url), func(t *table, rest []byte) {
		var c capture
		c.date, rest = cutDate(rest)
		c.readWhat(rest, t)
		all = append(all, c)
	})
	slices.SortStableFunc(all, func(a, b capture) int { return a.date.Compare(b.date) })
	return all, err
}

// meaning returns what c says, as a kind up to served.
func (h *history) meaning(c capture, redirects int) (_ capture, err error) {
	switch {
	case c.kind == redirect && redirects == outcome.MaxRedirects:
		return capture{date: c.date, kind: gone}, nil
	case c.kind == redirect:
		return h.follow(hop{c.url, redirects + 1})
	case c.kind == revisit:
		named, err := h.named(c, redirects)
		named.date = c.date
		return named, err
	case c.markup:
		body, _, err := Site{File: c.file, table: c.table, config: h.config}.Text()
		if !hasGroup(body, h.config.Dialect) {
			c.kind = page
		}
		return c, err
	}
	return c, nil
}

func hasGroup(body []byte, d syntax.Dialect) bool {
	for r := range syntax.Records(syntax.Decode(body, d), d) {
		if r.Kind == syntax.UserAgent {
			return true
		}
	}
	return false
}

func (h *history) follow(to hop) (c capture, err error) {
	c, ok := h.known[to]
	if ok {
		return c, nil
	}
	if c, err = h.inForce(to.url, to.redirects); c.kind == none {
		c.kind = lost
	}
	if h.known == nil {
		h.known = map[hop]capture{}
	}
	h.known[to] = c
	return c, err
}

// named returns the meaning of the capture that a revisit names: by URL and date, by
// URL and the date's second, as their precision may differ, or else by payload.
func (h *history) named(r capture, redirects int) (best capture, err error) {
	type search struct {
		prefix []byte
		skip   int // bytes between it and what the capture says
	}
	var searches []search
	if r.url != "" {
		dated := appendDate(appendURL(nil, r.url), r.urlDate)
		searches = append(searches, search{dated, 0}, search{dated[:len(dated)-nanosecondsSize], nanosecondsSize})
	}
	if r.payload != "" {
		searches = append(searches, search{appendPayload(nil, r.payload), 0})
	}
	for _, s := range searches {
		var found []capture
		if err := h.scan(s.prefix, func(t *table, rest []byte) {
			var c capture
			c.readWhat(rest[s.skip:], t)
			if c.kind == served || !r.isFile && c.kind != revisit && c.kind != repeat {
				found = append(found, c)
			}
		}); err != nil {
			return capture{}, err
		}
		for _, c := range found {
			if c, err = h.meaning(c, redirects); err != nil {
				return capture{}, err
			}
			best = greater(best, c)
		}
		if best.kind != none {
			return best, nil
		}
	}
	return capture{kind: lost}, nil
}

// scan is table.scan on all tables.
func (h *history) scan(prefix []byte, f func(t *table, rest []byte)) error {
	for _, t := range h.tables {
		if err := t.scan(prefix, func(rest []byte) { f(t, rest) }); err != nil {
			return err
		}
	}
	return nil
}
