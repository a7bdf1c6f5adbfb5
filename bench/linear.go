package main

import (
	"strings"

	"github.com/robotsvm/robotsvm/bench/workload"
)

// linear is the hard baseline: rule after rule, as tightly as the standard
// library allows. It forgives no slip in a file and normalizes nothing.
type linear struct{ rules []linearRule }

type linearRule struct {
	prefix   string
	runs     []string // what follows each star
	rank     int      // twice the specificity, plus one for Allow
	anchored bool
}

func compileLinear(robots []byte) (matcher, error) {
	var (
		m              linear
		named          bool // some group names the agent
		binds, inRules bool // of the current group
	)
	for line := range strings.Lines(strings.TrimPrefix(string(robots), "\uFEFF")) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch allow := strings.EqualFold(key, "allow"); {
		case allow || strings.EqualFold(key, "disallow"):
			if inRules = true; binds && value != "" {
				m.rules = append(m.rules, newLinearRule(value, allow))
			}
		case strings.EqualFold(key, "user-agent"):
			isAgent := strings.EqualFold(value, workload.Agent)
			if isAgent && !named {
				named, m.rules = true, nil
			}
			binds, inRules = binds && !inRules || isAgent || value == "*" && !named, false
		}
	}
	return &m, nil
}

func newLinearRule(pattern string, allow bool) (r linearRule) {
	pattern, r.anchored = strings.CutSuffix(pattern, "$")
	prefix, rest, wild := strings.Cut(pattern, "*")
	if r.prefix = prefix; wild {
		r.runs = strings.Split(rest, "*")
	}
	if r.rank = 2 * (len(pattern) - len(r.runs)); allow {
		r.rank++
	}
	return r
}

func (m *linear) Allowed(path string) bool {
	best := -1
	for i := range m.rules {
		if r := &m.rules[i]; r.rank > best && strings.HasPrefix(path, r.prefix) && r.matchesRest(path[len(r.prefix):]) {
			best = r.rank
		}
	}
	return best&1 != 0 || path == "/robots.txt"
}

func (r *linearRule) matchesRest(rest string) bool {
	for i, run := range r.runs {
		if r.anchored && i == len(r.runs)-1 {
			return strings.HasSuffix(rest, run)
		}
		at := strings.Index(rest, run)
		if at < 0 {
			return false
		}
		rest = rest[at+len(run):]
	}
	return !r.anchored || rest == ""
}
