package main

import (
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
	{"later line wins a tie", "FuzzRules", "compile/tree.go", "best = max(best, b.keys[id].rank)", "if r := b.keys[id].rank; r>>32 > best>>32 || r>>32 == best>>32 && r < best { best = r }"},
	{"an escape counts 2", "FuzzRules", "internal/pattern/pattern.go", "-strings.Count(p.Text, string(octet.Lead))", ""},
	{"$ ignored after a star", "FuzzRules", "vm/walk.go", "!= 0 && i == len(m.path) {", "!= 0 && (i == len(m.path) || m.entered > 0) {"},
	{"*$ keeps its anchor", "FuzzRules", "compile/keys.go", "p.Text[:len(p.Text)-1], false", "p.Text[:len(p.Text)-1], p.Anchored"},
	{"%2F decoded", "FuzzRules", "internal/octet/octet.go", `":/?[]`, `":?[]`},
	{"star ends inside an escape (search)", "FuzzRules", "vm/search.go", "start > 0 && path[start-1]", "start < 0 && path[start-1]"},
	{"star ends inside an escape (automaton)", "FuzzRules", "internal/program/automaton.go", "prev == octet.Lead", "prev == octet.Lead && n != 0"},
	{"search drops the last position of a window", "FuzzRules", "vm/search.go", "starts &= inPath &", "starts &= (1<<63 - 1) & inPath &"},
	{"portable gate misses escapes", "FuzzRules", "vm/search.go", "escapes |= 1 << i", ""},
	{"sieve drops runs of two bytes", "FuzzRules", "vm/search.go", "s.Entry(w<<48)", "s.Entry(w<<40)"},
	{"ungated loops miss", "FuzzRules", "compile/gate.go", "nil, 1)", "nil, 2)"},
	{"specificity overflows 16 bits", "FuzzRules", "internal/pattern/rank.go", "Rank(specificity+1)<<33", "Rank(uint16(specificity+1))<<33"},
	{"line overflows 16 bits", "FuzzRules", "internal/program/line.go", "uint64(number)", "uint64(uint16(number))"},
	{"label of 256 bytes", "FuzzRules", "internal/program/code.go", "MaxLabel  = 255", "MaxLabel  = 256"},
	{"automaton lets runs overlap", "FuzzRules", "vm/automaton.go", "i + a.Len(wait)", "i + max(1, a.Len(wait)-1)"},
	{"automaton skips light suffixes", "FuzzRules", "vm/automaton.go", "run = a.Chains[run].Up", "run = 0"},
	{"no run starts inside a folded escape", "FuzzRules", "internal/program/automaton_suffix.go", "b.nodes[b.fromRoot[c]].fail = digits", ""},
	{"no run ends inside a folded escape", "FuzzRules", "vm/automaton.go", "w.reach(m, a, i+2, run, stub)", ""},
	{"ninth live loop is lost", "FuzzRules", "vm/walk.go", "m.fuel = noRoom", ""},
	{"fragment is matched", "FuzzRules", "vm/machine.go", "isEscapeOrEnd(path[i])", "path[i] == '%'"},
	{"a star as second byte is settled", "FuzzRespelling", "compile/head.go", `"%#*"`, `"%#"`},
	{"CRLF counts as two lines", "FuzzLines", "internal/syntax/scan.go", `"\r\n") {`, `"\r\r\n") {`},
	{"another record ends a group's agents", "FuzzLines", "internal/syntax/group.go", "default:\n\t\tp.blockOpen = false", "default:\n\t\tp.groupOpen, p.blockOpen = false, false"},
	{"a second group replaces the first", "FuzzLaws", "internal/syntax/group.go", "if name != s.Agent {", "if name != s.Agent || s.at.Group > s.group+1 {"},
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
func hunt(tmp string, match *regexp.Regexp, limit time.Duration) error {
	root, err := command.Output("go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return err
	}
	os.Setenv("ROBOTSVM_FUZZ_UNSEEDED", "1")
	var verdict error
	for _, b := range bugs {
		if !match.MatchString(b.name) {
			continue
		}
		dir, err := os.MkdirTemp(tmp, "")
		if err != nil {
			return err
		}
		t, err := b.build(root, dir)
		if err != nil {
			return err
		}
		start := time.Now()
		o, err := t.fuzz(dir, dir, limit, func(string) {}, "-test.fuzzminimizetime=1x")
		if err != nil {
			return err
		}
		result := fmt.Sprintf("fell after %.1f s", time.Since(start).Seconds())
		if !o.failed {
			result, verdict = "SURVIVED", fmt.Errorf("the hunt %w", errFindings)
		}
		fmt.Printf("%-44s %-15s %s\n", b.name, b.target, result)
	}
	return verdict
}

// build builds b's target in dir, with the bug planted.
func (b bug) build(root, dir string) (target, error) {
	source, err := b.plant(root)
	if err != nil {
		return target{}, err
	}
	file, overlay := filepath.Join(dir, "planted.go"), filepath.Join(dir, "overlay.json")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(root, b.file): file}})
	if err = errors.Join(err, os.WriteFile(file, []byte(source), 0o666), os.WriteFile(overlay, replace, 0o666)); err != nil {
		return target{}, err
	}
	t := target{name: b.target, binary: filepath.Join(dir, "planted.exe")}
	return t, buildTests(filepath.Join(root, "fuzz"), t.binary, "-overlay", overlay)
}
