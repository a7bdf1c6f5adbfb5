package trial

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/fuzz/internal/witness"
	"github.com/robotsvm/robotsvm/oracle"
)

// A fault is a question with two answers.
type fault struct {
	how            string // it was asked
	engine, oracle any
}

type answer struct {
	allowed, invalid bool
	oracle.Rule
}

func (a answer) String() string {
	verdict := map[bool]string{true: "allowed", false: "disallowed"}[a.allowed]
	switch {
	case a.invalid:
		return verdict + " as an invalid target"
	case a.Rule == oracle.Rule{}:
		return verdict + " with no rule"
	}
	return verdict + " by " + matches{a.Rule}.String()
}

type matches []oracle.Rule

func (m matches) String() string {
	var rules []string
	for _, r := range m[:min(len(m), 9)] {
		rules = append(rules, fmt.Sprintf("line %d (%s, specificity %d)", r.Line, witness.Quote(r.Text), r.Specificity))
	}
	if len(m) != len(rules) || len(m) == 0 {
		rules = append(rules, fmt.Sprint(len(m), " in all"))
	}
	return strings.Join(rules, ", ")
}

// explain describes the fault that find finds in p, on the least file and target that still have one.
func (p *Pair) explain(target string, find func(*Pair, string) *fault) string {
	body, found := p.body, find(p, target)
	if found == nil {
		found = &fault{"a fault that did not show again", "", ""}
	}
	fails := func(newBody []byte, newTarget string) bool {
		smaller := read(p.t, p.dialect, newBody, p.tokens)
		if len(p.programs) > 1 {
			smaller.Crowd()
		}
		f := find(smaller, newTarget)
		if f != nil {
			body, target, found = newBody, newTarget, f
		}
		return f != nil
	}
	deadline := time.Now().Add(witness.Budget)
	witness.Shrink(witness.Lines(string(body)), deadline, func(lines []string) bool { return fails([]byte(strings.Join(lines, "")), target) })
	witness.Shrink([]byte(target), deadline, func(target []byte) bool { return fails(body, string(target)) })

	// Keys stay as they are, for the reader's sake.
	lines := witness.Lines(string(body))
	for i, line := range lines {
		key, value, isRecord := strings.Cut(line, ": ")
		if value, ended := strings.CutSuffix(value, "\n"); isRecord && ended {
			with := func(value []byte) string { return fmt.Sprintf("%s: %s\n", key, value) }
			lines[i] = with(witness.Shrink([]byte(value), deadline, func(value []byte) bool {
				return fails([]byte(strings.Join(slices.Concat(lines[:i], []string{with(value)}, lines[i+1:]), "")), target)
			}))
		}
	}
	return fmt.Sprintf("the engine and the oracle differ in the %v dialect, on %s\n", p.dialect, found.how) + witness.Format(string(body),
		"token", strings.Join(p.tokens, ", then "), "URL", witness.Quote(target), "engine", fmt.Sprint(found.engine), "oracle", fmt.Sprint(found.oracle))
}
