package filter

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// A Summary is what came of lists. Its JSON form is what filter --summary writes.
type Summary struct {
	Settings Settings `json:"settings"`
	Rows     int64    `json:"rows"`
	Passed   int64    `json:"passed"`
	Verdicts Counts   `json:"verdicts"`
	// Reasons has the rows of each verdict, by reason.
	Reasons map[string]Counts `json:"reasons"`
	// Crawlers has for each the rows that it alone would get, by verdict, less the unknown and the invalid.
	Crawlers map[string]Counts `json:"crawlers"`
	// Captures has the dates of those that decided rows.
	Captures struct {
		Earliest time.Time `json:"earliest,omitzero"`
		Latest   time.Time `json:"latest,omitzero"`
	} `json:"captures"`

	compiled, cut int64 // files, in this run
}

// Counts are rows by a name.
type Counts map[string]int64

func (c Counts) add(other Counts) {
	for name, n := range other {
		c[name] += n
	}
}

// NewSummary returns that of no rows.
func NewSummary(settings Settings) Summary {
	s := Summary{Settings: settings, Verdicts: Counts{}, Reasons: map[string]Counts{}, Crawlers: map[string]Counts{}}
	for _, name := range verdictNames {
		s.Reasons[name] = Counts{}
	}
	for _, agent := range settings.Agents {
		s.Crawlers[agent] = Counts{}
	}
	s.addTally(new(newTally(len(settings.Agents)))) // so that every count is there
	return s
}

// Add adds the summary of more lists, with the same settings.
func (s *Summary) Add(other Summary) {
	s.Rows, s.Passed, s.compiled, s.cut = s.Rows+other.Rows, s.Passed+other.Passed, s.compiled+other.compiled, s.cut+other.cut
	s.Verdicts.add(other.Verdicts)
	for name, counts := range s.Reasons {
		counts.add(other.Reasons[name])
	}
	for name, counts := range s.Crawlers {
		counts.add(other.Crawlers[name])
	}
	if !other.Captures.Latest.IsZero() {
		s.addDates(other.Captures.Earliest, other.Captures.Latest)
	}
}

func (s *Summary) addDates(earliest, latest time.Time) {
	c := &s.Captures
	if c.Earliest.IsZero() || earliest.Before(c.Earliest) {
		c.Earliest = earliest
	}
	if latest.After(c.Latest) {
		c.Latest = latest
	}
}

// String returns the main counts as a sentence.
func (s Summary) String() string {
	var text strings.Builder
	count := func(v verdict) int64 { return s.Verdicts[verdictNames[v]] }
	fmt.Fprintf(&text, "%d rows: %d allowed, %d disallowed, ", s.Rows, count(allowed), count(disallowed))
	if len(s.Settings.Uses) > 0 {
		fmt.Fprintf(&text, "%d restricted, ", count(restricted))
	}
	unknowns := "held back"
	if s.Settings.AllowUnknown {
		unknowns = "passed"
	}
	fmt.Fprintf(&text, "%d with no stored robots.txt (%s), %d bad; %d distinct files compiled", count(unknown), unknowns, count(invalid), s.compiled)
	if s.cut > 0 {
		fmt.Fprintf(&text, ", %d of them cut at a size limit", s.cut)
	}
	return text.String()
}

// A tally is a Summary in the form in which a worker counts.
type tally struct {
	rows             [len(outcomes)]int64
	everyCrawler     refusals   // by files that tell all crawlers the same
	byCrawler        []refusals // by the others
	earliest, latest int64      // seconds since 1970
	compiled, cut    int64
}

// refusals are rows by verdict. The allowed are worked out from the rest.
type refusals [disallowed + 1]int64

func newTally(crawlers int) tally {
	return tally{byCrawler: make([]refusals, crawlers), earliest: math.MaxInt64, latest: math.MinInt64}
}

// noDate is that of a site that no capture decides.
var noDate = time.Time{}.Unix()

func (t *tally) addDate(date int64) {
	if date != noDate {
		t.earliest, t.latest = min(t.earliest, date), max(t.latest, date)
	}
}

// addCrawlers counts a row for some crawlers, or with nil for all.
func (t *tally) addCrawlers(v verdict, members []int) {
	if members == nil {
		t.everyCrawler[v]++
	} else if v != allowed {
		for _, i := range members {
			t.byCrawler[i][v]++
		}
	}
}

func (s *Summary) addTally(t *tally) {
	var judged int64
	for i, n := range t.rows {
		o := outcome(i)
		name := verdictNames[o.verdict()]
		s.Rows += n
		s.Verdicts[name] += n
		s.Reasons[name][outcomes[o].reason] += n
		if o.passes(s.Settings.AllowUnknown) {
			s.Passed += n
		}
		if o.verdict() <= disallowed {
			judged += n
		}
	}
	for i, agent := range s.Settings.Agents {
		left := judged
		for _, v := range []verdict{restricted, disallowed} {
			n := t.everyCrawler[v] + t.byCrawler[i][v]
			s.Crawlers[agent][verdictNames[v]] += n
			left -= n
		}
		s.Crawlers[agent][verdictNames[allowed]] += left
	}
	if t.earliest <= t.latest {
		s.addDates(time.Unix(t.earliest, 0).UTC(), time.Unix(t.latest, 0).UTC())
	}
	s.compiled, s.cut = s.compiled+t.compiled, s.cut+t.cut
}
