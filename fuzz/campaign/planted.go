package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/bench/command"
)

// A bug is a small wrong change to a file, and the target that should find it.
type bug struct {
	name, target   string
	file, old, new string
}

var bugs = []bug{
	{"later line wins a tie", "FuzzRules", "compile/fork.go", "rank > rival.rank {", "rank>>32 > rival.rank>>32 || rank>>32 == rival.rank>>32 && rank < rival.rank {"},
	{"an escape counts 2", "FuzzRules", "internal/pattern/pattern.go", "-strings.Count(p.Text, string(octet.Lead))", ""},
	{"$ ignored after a star", "FuzzRules", "vm/walk.go", "if i < len(m.path) {", "if i < len(m.path) && m.entered == 0 {"},
	{"*$ keeps its anchor", "FuzzRules", "internal/program/rule.go", "return end, true", "return pc, true"},
	{"a decoded $ is an anchor", "FuzzRules", "compile/rules.go", `strings.HasSuffix(p.Text, "$")`, `strings.HasSuffix(p.Text, "$$")`},
	{"*/a misses /a", "FuzzRules", "compile/states.go", "code[run.pos] == '/'", "code[run.pos] == '#'"},
	{"%2F decoded", "FuzzRules", "internal/octet/octet.go", `":/?[]`, `":?[]`},
	{"star ends inside an escape (search)", "FuzzRules", "vm/search.go", "path[i-1] == octet.Lead", "path[0] == octet.Lead"},
	{"star ends inside an escape (automaton)", "FuzzRules", "internal/program/automaton.go", "prev == octet.Lead", "prev == octet.Lead && n != 0"},
	{"a run is not found at the end of a window", "FuzzRules", "vm/search.go", "min(window+windowSize, len", "min(window+windowSize-1, len"},
	{"a glance decides past its window", "FuzzRules", "vm/execute.go", "len(path) <= 1+windowSize ||", "len(path) <= 2+windowSize ||"},
	{"an escape past the first glance is missed", "FuzzRules", "vm/execute.go", "seen = 1 + program.MaxListed", "seen = 2 + program.MaxListed"},
	{"a ninth matching label is lost", "FuzzRules", "vm/walk.go", "s.isPartial() || m.all", "m.all"},
	{"a long label ends where the list does", "FuzzRules", "vm/walk.go", "if !m.matches(i+n, rest) {", "if len(rest) > len(m.path)-i-n {"},
	{"sieve drops runs of two bytes", "FuzzRules", "vm/search.go", "s.Entry(w&0xFFFF)", "s.Entry(w&0xFFFFFF)"},
	{"specificity overflows 16 bits", "FuzzRules", "internal/pattern/rank.go", "uint32(specificity+1)", "uint32(uint16(specificity+1))"},
	{"line overflows 16 bits", "FuzzRules", "internal/program/rule.go", " && line < 1<<16", ""},
	{"a label's offset overflows 16 bits", "FuzzRules", "compile/list.go", "pc > math.MaxUint16", "pc > math.MaxInt32"},
	{"label of 256 bytes", "FuzzRules", "internal/program/state.go", "MaxLabel  = 255", "MaxLabel  = 256"},
	{"automaton lets runs overlap", "FuzzRules", "vm/automaton.go", "i + a.Len(wait)", "i + max(1, a.Len(wait)-1)"},
	{"automaton skips light suffixes", "FuzzRules", "vm/automaton.go", "run = a.Chains[run].Up", "run = 0"},
	{"no run starts inside a folded escape", "FuzzRules", "internal/program/automaton_suffix.go", "b.nodes[b.fromRoot[c]].fail = digits", ""},
	{"no run ends inside a folded escape", "FuzzRules", "vm/automaton.go", "w.reach(m, a, i+2, run, stub)", ""},
	{"a loop without room is lost", "FuzzRules", "vm/walk.go", "m.fuel = noRoom", ""},
	{"a path is cut short of its rules", "FuzzRespelling", "internal/program/runs.go", "escapeLen * (longest + 2)", "longest + 2"},
	{"a star as second byte is settled", "FuzzRespelling", "internal/program/head.go", " | 1<<'*'", ""},
	{"CRLF counts as two lines", "FuzzLines", "internal/syntax/scan.go", `"\r\n") {`, `"\r\r\n") {`},
	{"skipped lines are miscounted", "FuzzLines", "internal/syntax/index.go", "(leads^(leads-1))", "(leads-1)&^leads"},
	{"a fallback's group is skipped", "FuzzLines", "internal/syntax/read.go", "range s.names {", "range append(s.names[:1:1], Wildcard) {"},
	{"another record ends a group's agents", "FuzzLines", "internal/syntax/group.go", "default:\n\t\tp.blockOpen = false", "default:\n\t\tp.groupOpen, p.blockOpen = false, false"},
	{"a second group replaces the first", "FuzzLaws", "internal/syntax/group.go", "if name != s.Agent {", "if name != s.Agent || s.at.Group > s.group {"},
}

// plant returns the text of b's file with the bug in it.
func (b bug) plant(root string) (string, error) {
	source, err := os.ReadFile(filepath.Join(root, b.file))
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(source), b.old); n != 1 {
		return "", fmt.Errorf("bug %q: %s holds %q %d times, not once", b.name, b.file, b.old, n)
	}
	return strings.Replace(string(source), b.old, b.new, 1), nil
}

// hunt plants each bug in turn, through an overlay that leaves the tree as it is,
// and times a fuzzer that has neither seeds nor cache until it fails.
func hunt(ctx context.Context, tmp string, match *regexp.Regexp, limit time.Duration) error {
	root, err := command.Output(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return err
	}
	os.Setenv("ROBOTSVM_FUZZ_UNSEEDED", "1")
	verdict, hunted := error(nil), false
	for _, b := range bugs {
		if !match.MatchString(b.name) {
			continue
		}
		hunted = true
		dir, err := os.MkdirTemp(tmp, "")
		if err != nil {
			return err
		}
		t, err := b.build(ctx, root, dir)
		if err != nil {
			return err
		}
		start := time.Now()
		o, err := t.fuzz(ctx, dir, limit, func(string) {}, "-test.fuzzminimizetime=1x")
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		result := fmt.Sprintf("fell after %.1f s", time.Since(start).Seconds())
		if o.input == "" {
			result, verdict = "SURVIVED", fmt.Errorf("the hunt %w", errFindings)
		}
		fmt.Printf("%-44s %-15s %s\n", b.name, b.target, result)
	}
	if !hunted {
		return fmt.Errorf("no planted bug matches %q", match)
	}
	return verdict
}

// build builds b's target in dir, with the bug planted.
func (b bug) build(ctx context.Context, root, dir string) (target, error) {
	source, err := b.plant(root)
	if err != nil {
		return target{}, err
	}
	file, overlay := filepath.Join(dir, "planted.go"), filepath.Join(dir, "overlay.json")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(root, b.file): file}})
	if err = errors.Join(err, os.WriteFile(file, []byte(source), 0o666), os.WriteFile(overlay, replace, 0o666)); err != nil {
		return target{}, err
	}
	t := target{name: b.target, binary: filepath.Join(dir, "planted.exe"), dir: dir}
	return t, buildTests(ctx, filepath.Join(root, "fuzz"), t.binary, "-overlay", overlay)
}
