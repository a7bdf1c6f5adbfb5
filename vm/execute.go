package vm

import (
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/octet"
	"github.com/robotsvm/robotsvm/internal/pattern"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/uri"
	"github.com/robotsvm/robotsvm/internal/word"
	"github.com/robotsvm/robotsvm/normalize"
)

// Every match goes down this file, which alone chooses a strategy. Each function passes on
// to the next what it cannot finish. They are apart so that the first have small frames.

const robotsTxt = "/robots.txt"

// execute is the one door. If all is not nil, it gets each rule that an action accepts,
// perhaps more than once.
func execute(prog *compile.Program, target string, all *[]pattern.Rank) Verdict {
	if prog == nil {
		return Verdict{}
	}
	p, path := program.Open(prog), uri.Tail(target)
	if p.First != program.GlanceAsWritten || path == "" || path[0] != '/' {
		return newVerdict(p, matchTarget(p, target, all))
	}

	// Most targets are settled before any byte that needs normalizing is reached.
	if p.Head.Loop == 0 && p.Head.Settles(path) {
		return newVerdict(p, p.Head.Best)
	}
	s := glance(p.Code, int(p.Head.Start), int(p.Head.Loop), path[1:], true)
	if s.decides(&p.Head, path) && path != robotsTxt {
		return newVerdict(p, max(p.Head.Best, s.best))
	}
	if p.Reach != 0 && uint(len(path)) > uint(p.Reach) {
		path = path[:p.Reach]
	}
	const seen = 1 + program.MaxListed
	if s.others == notNormal || path == robotsTxt || len(path) > seen && seen+octet.NormalPrefix(path[seen:]) < len(path) {
		return newVerdict(p, matchRaw(p, path))
	}
	return newVerdict(p, search(p, path, s, nil))
}

// decides reports whether s, a glance at the start of path, leaves nothing to look for.
func (s sight) decides(h *program.Head, path string) bool {
	return s.others|s.starts == 0 && (len(path) <= 1+windowSize || h.Loop == 0)
}

// matchRaw is matchTarget for a path that needs normalizing, with less to clear if it is short.
func matchRaw(p *program.Layout, path string) pattern.Rank {
	if len(path) > octet.ShortPath {
		return matchTarget(p, path, nil)
	}
	return matchNormal(p, octet.Path(new(octet.Buffer), path), nil)
}

// longTarget is the longest that is normalized on the stack.
const longTarget = 2048

// matchTarget takes any target.
func matchTarget(p *program.Layout, target string, all *[]pattern.Rank) pattern.Rank {
	path, normal := normalize.Tail(target, p.Dialect)
	if !normal {
		path = word.String(normalize.AppendPath(make([]byte, 0, 1+2*longTarget+octet.Slack), target, p.Dialect))
	}
	return matchNormal(p, path, all)
}

// matchNormal takes a path in normal form, or "" for an invalid target.
func matchNormal(p *program.Layout, path string, all *[]pattern.Rank) pattern.Rank {
	switch {
	case path == "":
		return pattern.Invalid
	case path == robotsTxt && p.Dialect != normalize.Google && !p.NoExemption:
		return pattern.RobotsTxt
	}
	s := glance(p.Code, int(p.Head.Start), int(p.Head.Loop), path[1:], false)
	if p.First <= program.Glance && s.decides(&p.Head, path) {
		return max(p.Head.Best, s.best)
	}
	return search(p, path, s, all)
}

// search goes on from s, a glance at the start of path.
func search(p *program.Layout, path string, s sight, all *[]pattern.Rank) pattern.Rank {
	if p.First <= program.GlanceAtRuns && s.others == 0 && p.Head.Loop != 0 {
		if best, ok := glanceAtRuns(p.Code, int(p.Head.Loop), path, s.starts); ok {
			return max(p.Head.Best, s.best, best)
		}
	}
	var m machine // not a literal, which the compiler builds elsewhere and copies
	m.code, m.path, m.all = p.Code, path, all
	if p.First <= program.SearchFewLoops {
		if p.Runs != nil {
			m.live = make([]thread, 0, fewLoops)
		}
		if m.start(&p.Head, s); len(m.live) == 0 || m.search(&p.Head, s.starts) {
			return m.best
		}
	}
	if p.First == program.SearchManyLoops || m.lackedRoom() {
		m.live = make([]thread, 0, manyLoops)
		if m.start(&p.Head, s); m.search(&p.Head, s.starts) {
			return m.best
		}
	}
	return byAutomaton(p, path, s, all)
}
