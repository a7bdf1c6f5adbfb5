package syntax

import "time"

// A Position follows the structure of a file as its records go by.
//
// A group is a series of User-agent lines with all that follows it; only a rule
// ends the series. A block is a series of User-agent lines that any record ends.
// Rules belong to every name of their group, but Crawl-delay and other records
// only to the names of the last block.
type Position struct {
	Group, Block int // counted from 1; 0 above the first User-agent line

	groupOpen, blockOpen bool // another User-agent line would join it
}

// Advance moves p onto the next record, which is of the given kind.
func (p *Position) Advance(kind Kind) {
	switch kind {
	case Malformed:
	case UserAgent:
		if !p.groupOpen {
			p.Group++
		}
		if !p.blockOpen {
			p.Block++
		}
		p.groupOpen, p.blockOpen = true, true
	case Allow, Disallow:
		p.groupOpen, p.blockOpen = false, false
	default:
		p.blockOpen = false
	}
}

// A Rule is an Allow or Disallow line, as offsets in the file's text: its Text is
// text[Start:End] and its value text[Pattern:End].
type Rule struct {
	Line, Start, Pattern, End uint32
	Allow                     bool
}

// A Selection gathers what a file says to one crawler, in a single pass over
// its records. It always holds the answer for the records so far, and starts
// again when a name that the crawler prefers turns up.
type Selection struct {
	Agent    string // the token that a group names, else Wildcard, else ""
	Rules    []Rule // the rules that the dialect obeys, in file order
	Delay    time.Duration
	HasDelay bool
	Usage    []Record // those with a UsageKey: first the file's own, from above all groups, then Agent's

	Restarted bool // is set when Agent changes, for a user who takes Rules as they come

	dialect      Dialect
	names        []string // tokens by preference, then Wildcard; cut after Agent
	at           Position
	group, block int // the last that named Agent, or -1
	shared       int // how many of Usage are the file's own
}

// Reset empties s for a crawler with the given tokens, keeping its memory.
func (s *Selection) Reset(d Dialect, token string, fallbacks []string) {
	s.names = append(append(append(s.names[:0], token), fallbacks...), Wildcard)
	s.Agent, s.Rules, s.Delay, s.HasDelay, s.Usage = "", s.Rules[:0], 0, false, s.Usage[:0]
	s.dialect, s.at, s.group, s.block, s.shared = d, Position{}, -1, -1, 0
}

// InGroup reports whether the last record was in a group of Agent's.
func (s *Selection) InGroup() bool { return s.at.Group == s.group }

// PassRules stands for Add of some rules that the user has taken.
func (s *Selection) PassRules() { s.at.Advance(Disallow) }

// Add takes the next record of the file.
func (s *Selection) Add(r *Record) {
	s.at.Advance(r.Kind)
	switch r.Kind {
	case Allow, Disallow:
		if s.InGroup() && Obeys(s.dialect, r.Value()) {
			s.Rules = append(s.Rules, Rule{})
			rule := &s.Rules[len(s.Rules)-1] // filled in place: copying a literal stalls on its narrow stores
			rule.Line, rule.Allow, rule.Start = uint32(r.Line), r.Kind == Allow, uint32(r.Offset)
			rule.Pattern, rule.End = rule.Start+r.valueAt, rule.Start+uint32(len(r.Text))
		}
	case UserAgent:
		s.addAgent(Agent(s.dialect, r.Value()))
	case CrawlDelay:
		if s.at.Block == s.block && !s.HasDelay {
			s.Delay, s.HasDelay = ParseDelay(r.Value())
		}
	case Other:
		if (s.at.Block == s.block || s.at.Block == 0) && UsageKey(r.Key()) != "" {
			if s.Usage = append(s.Usage, *r); s.at.Block == 0 {
				s.shared++
			}
		}
	}
}

func (s *Selection) addAgent(agent string) {
	for i, name := range s.names {
		if !equalFold(agent, name) {
			continue
		}
		if name != s.Agent {
			s.Agent, s.names, s.Restarted = name, s.names[:i+1], true
			s.Rules, s.Usage, s.Delay, s.HasDelay = s.Rules[:0], s.Usage[:s.shared], 0, false
		}
		s.group, s.block = s.at.Group, s.at.Block
		return
	}
}
