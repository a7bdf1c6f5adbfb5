package fuzz

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/fuzz/internal/witness"
)

// Minimize makes the case as small and as plain as it can in about the given time, while m
// goes wrong in the same way. The kind never gets more exotic, so what the RFC settles
// stays settled, and what is left of the case in the end is the cause.
func (f *Finding) Minimize(m Matcher, budget time.Duration) {
	z := minimizer{f, m, time.Now().Add(budget)}
	z.try(Case{strings.Join(slices.DeleteFunc(witness.Lines(f.Robots), isComment), ""), f.Token, f.Path}) // most of a large file, in one step
	z.deadline = time.Now().Add(budget)
	// Each step takes away bytes, or a feature that no step adds, so the loop ends.
	for before := (Case{}); before != f.Case; {
		before = f.Case
		z.try(Case{strings.TrimPrefix(f.Robots, "\uFEFF"), f.Token, f.Path})
		witness.Shrink(witness.Lines(f.Robots), z.deadline, func(lines []string) bool {
			return z.try(Case{strings.Join(lines, ""), f.Token, f.Path})
		})
		z.simplifyTogether()
		witness.Shrink(pieces(f.Path[1:]), z.deadline, func(path []string) bool {
			return z.try(Case{f.Robots, f.Token, "/" + strings.Join(path, "")})
		})
		lines := parseLines(f.Robots)
		for i := 0; i < len(lines) && time.Now().Before(z.deadline); i++ {
			z.simplifyLine(lines, i)
		}
		z.try(Case{f.Robots, "ExampleBot", f.Path})
	}
}

func isComment(line string) bool { return line[0] == '#' }

type minimizer struct {
	*Finding
	matcher  Matcher
	deadline time.Time
}

// try takes c for the finding's case, if it is another one that will do.
func (z minimizer) try(c Case) bool {
	if c == z.Case || c != NewCase(c.Robots, c.Token, c.Path) || time.Now().After(z.deadline) {
		return false
	}
	f := Compare(c, z.matcher)
	if f == nil || f.Kind.order < z.Kind.order || (f.Err == nil) != (z.Err == nil) || f.Fault() != z.Fault() || f.Err == nil && f.Want.Allowed != z.Want.Allowed {
		return false
	}
	*z.Finding = *f
	return true
}

var piece = regexp.MustCompile(`(?s)%[[:xdigit:]]{2}|.`)

// pieces cuts text into escapes and characters.
func pieces(text string) []string { return piece.FindAllString(text, -1) }

func join(lines []line) string {
	var robots strings.Builder
	for _, l := range lines {
		robots.WriteString(l.text)
	}
	return robots.String()
}

// simplifyTogether drops a piece from the path and the patterns at once, or makes it a
// letter. Done to one side alone, that would end the match.
func (z minimizer) simplifyTogether() {
	for _, old := range slices.Compact(slices.Sorted(slices.Values(pieces(z.Path[1:])))) {
		replace := func(with string, n int) bool {
			edit := func(text string) string {
				all, left := pieces(text), n
				for i := 1; i < len(all) && left != 0; i++ { // the first is the '/'
					if all[i] == old {
						all[i], left = with, left-1
					}
				}
				return strings.Join(all, "")
			}
			lines := parseLines(z.Robots)
			for i, l := range lines {
				if before, after, found := strings.Cut(l.text, l.value); l.isRule() && found {
					lines[i].text = before + edit(l.value) + after
				}
			}
			return z.try(Case{join(lines), z.Token, edit(z.Path)})
		}
		if !replace("", -1) {
			for replace("", 1) {
			}
			replace("a", -1)
		}
	}
}

func (z minimizer) simplifyLine(lines []line, i int) {
	l := &lines[i]
	try := func(text string) bool {
		old := l.text
		if l.text = text; !z.try(Case{join(lines), z.Token, z.Path}) {
			l.text = old
		}
		return l.text != old
	}
	tryValue := func(value string) bool {
		before, after, _ := strings.Cut(l.text, l.value)
		if l.value == "" || !try(before+value+after) {
			return false
		}
		l.value = value
		return true
	}
	if !try(l.tidy()) && (l.key == "" || l.text != l.tidy()) { // its spelling matters: find out what of it
		text := strings.TrimRight(l.text, "\r\n")
		end := l.text[len(text):]
		if witness.Shrink(pieces(text), z.deadline, func(rest []string) bool { return try(strings.Join(rest, "") + end) }); l.text != text+end {
			return
		}
	}
	switch {
	case l.key == "user-agent":
		for _, name := range []string{"*", z.Token, "Other"} { // from the plainest
			if name == l.value || tryValue(name) {
				break
			}
		}
	case l.isRule():
		if strings.ContainsAny(l.value, "*$") && !strings.ContainsAny(z.Path, "*$") {
			tryValue(z.Path)
		}
		if !strings.HasPrefix(l.value, "/") {
			tryValue("/" + l.value)
		}
		if first := pieces(l.value); len(first) > 1 {
			witness.Shrink(first[1:], z.deadline, func(rest []string) bool { return tryValue(first[0] + strings.Join(rest, "")) })
		}
	}
}
