// Package usage says what a site lets its content be used for: search, input to an
// AI model, or training one. It reads the Content-Signal and Content-Usage records
// of a robots.txt, as docs/usage.md describes.
//
// The records' paths run on the compiler and the VM that rules run on, so an
// answer allocates nothing and does not try record after record.
package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/statement"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/vm"
)

// A Use is something that is done with content once it has been fetched.
type Use uint8

const (
	Search  Use = iota // listing it in search results
	AIInput            // giving it to a model, which answers from it
	AITrain            // training or tuning a model on it
)

var useNames = statement.Uses

// String returns "search", "ai-input" or "ai-train".
func (u Use) String() string { return name(useNames[:], int(u)) }

// MarshalText returns u.String().
func (u Use) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText sets u from its name, in any letter case.
func (u *Use) UnmarshalText(text []byte) error {
	i := slices.Index(useNames[:], strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("unknown use %q: use search, ai-input or ai-train", text)
	}
	*u = Use(i)
	return nil
}

// An Answer is what a site says to a Use. Of two that count, the greater wins.
type Answer uint8

const (
	Unstated Answer = iota
	Yes
	No
)

// String returns "unstated", "yes" or "no".
func (a Answer) String() string { return name([]string{"unstated", "yes", "no"}, int(a)) }

// MarshalText returns a.String().
func (a Answer) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

func name(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprint(i)
}

// A Preference is an Answer with the record that gives it. Unstated has none.
type Preference struct {
	Answer Answer
	Line   int    // from 1
	Text   string // the key and the value
}

// Preferences are what one robots.txt file tells one crawler about uses. They are
// immutable and safe for any number of goroutines. The nil value states nothing.
type Preferences struct {
	rules    *robotsvm.Rules
	rankings [len(useNames)][]ranking // one for each key whose records state the use
	size     int
}

type record struct {
	statement.Statement
	line int
	text string
}

// A ranking finds the record that counts among those of one key. Each path is an
// Allow rule, and the greater answers stand on earlier lines, so they win ties.
type ranking struct {
	program compile.Program
	byLine  []Preference
}

// Of returns the preferences in the file that rules came from, or nil, at no cost,
// if it gives that crawler none.
func Of(rules *robotsvm.Rules) *Preferences {
	if rules == nil {
		return nil
	}
	records := rules.UsageRecords()
	if records == nil {
		return nil
	}
	p, byKey := &Preferences{rules: rules}, map[string][]record{}
	for _, r := range records {
		key := syntax.UsageKey(r.Key)
		s := record{statement.Read(key, r.Value), r.Line, r.Key + ": " + r.Value}
		byKey[key], p.size = append(byKey[key], s), p.size+len(s.text)
	}
	for use := range Use(len(useNames)) {
		for _, statements := range byKey {
			if slices.ContainsFunc(statements, func(s record) bool { return Answer(s.Answers[use]) != Unstated }) {
				r := newRanking(statements, use)
				p.rankings[use], p.size = append(p.rankings[use], r), p.size+r.size()
			}
		}
	}
	return p
}

func newRanking(statements []record, use Use) (r ranking) {
	file := []byte("User-agent: *\n")
	r.byLine = make([]Preference, 2, 2+len(statements)) // no rule, and the line above
	for _, answer := range []Answer{No, Yes, Unstated} {
		for _, s := range statements {
			if Answer(s.Answers[use]) == answer {
				file = append(append(append(file, "Allow:"...), cmp.Or(s.Path, "*")...), '\n')
				r.byLine = append(r.byLine, Preference{answer, s.line, s.text})
			}
		}
	}
	var err error
	if r.program, err = compile.Compile(file, robotsvm.Standard, "any"); err != nil {
		// Only UTF-16 near robotsvm.MaxSize grows too large. The greatest answer holds for all.
		r.program, _ = compile.Compile([]byte("User-agent: *\nAllow:*"), robotsvm.Standard, "any")
	}
	program.Open(&r.program).NoExemption = true
	return r
}

func (r *ranking) size() int {
	return int(unsafe.Sizeof(*r)) + program.Open(&r.program).Size() + cap(r.byLine)*int(unsafe.Sizeof(Preference{}))
}

// Decide returns the site's preference for a use of target, which is compared as
// robotsvm.Rules compare it. A target that is not allowed has none.
func (p *Preferences) Decide(target string, use Use) (best Preference) {
	if p == nil || int(use) >= len(p.rankings) {
		return Preference{}
	}
	for i := range p.rankings[use] {
		r := &p.rankings[use][i]
		line, _, _ := vm.Match(&r.program, target).Winner()
		if next := r.byLine[line]; next.Answer > best.Answer || next.Answer == best.Answer && next.Line < best.Line {
			best = next
		}
	}
	if best.Answer == Unstated || !p.rules.Allowed(target) {
		return Preference{}
	}
	return best
}

// Size returns about how many bytes p keeps alive beside its rules.
func (p *Preferences) Size() int {
	if p == nil {
		return 0
	}
	return int(unsafe.Sizeof(*p)) + p.size
}
