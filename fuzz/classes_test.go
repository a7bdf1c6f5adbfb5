package fuzz

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/fuzz/trial"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// FuzzRoster checks what lets filter share programs: crawlers of one class are told the
// same, and so is one crawler by files with one gist.
func FuzzRoster(f *testing.F) {
	seed(f, numbers(200)...)
	tokens := []string{"a", "B", "c2", "d"}
	lines := []string{
		"User-agent: *", "User-agent: A", "user agent b/1", "User-agent: c2", "User-agent: other", "User-agent: /",
		"Disallow: /", "Disallow: /", "Allow: /a", "Disallow:", "Content-Signal: search=no", "Content-Usage: search=y", "Sitemap: /s", "Host: h", "text", "",
	}
	told := func(text string, d syntax.Dialect, token string, byLine bool) (all string) {
		var s syntax.Selection
		s.Reset(d, token, nil)
		for r := range syntax.Records(text, d) {
			s.Add(&r)
		}
		for _, r := range s.Rules {
			all += fmt.Sprintln(text[r.Start:r.End], map[bool]uint32{true: r.Line}[byLine])
		}
		for _, r := range s.Usage {
			all += fmt.Sprintln(r.Text, map[bool]int{true: r.Line}[byLine])
		}
		return all
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		file := make([]string, 1+s.below(14))
		for i := range file {
			file[i] = pick(s, lines...)
		}
		text, d := strings.Join(file, "\n"), pick(s, trial.Dialects...)
		classes, sameLines := syntax.NewRoster(tokens, d).Classes([]byte(text))
		for _, class := range classes {
			for _, i := range class {
				if told(text, d, tokens[i], sameLines) != told(text, d, tokens[class[0]], sameLines) {
					t.Fatalf("%v: %v are told different things by\n%s", d, class, text)
				}
			}
		}
		if members := slices.Sorted(slices.Values(slices.Concat(classes...))); !slices.Equal(members, []int{0, 1, 2, 3}) {
			t.Fatalf("%v: the classes are %v for\n%s", d, classes, text)
		}
		for range 20 {
			changed := slices.Clone(file)
			changed[s.below(len(file))] = pick(s, lines...) + pick(s, "", " # a", "\n")
			other, token := strings.Join(changed, "\n"), pick(s, tokens...)
			if syntax.Gist([]byte(text), d) == syntax.Gist([]byte(other), d) && told(text, d, token, true) != told(other, d, token, true) {
				t.Fatalf("%v: %q and %q have one gist", d, text, other)
			}
		}
	})
}

func TestRosterMerges(t *testing.T) {
	const robots = "User-agent: a\nDisallow: /\nUser-agent: *\nDisallow: /x\nUser-agent: c\nDisallow: /\n"
	if classes, _ := syntax.NewRoster([]string{"a", "b", "c", "d"}, syntax.Standard).Classes([]byte(robots)); fmt.Sprint(classes) != "[[0 2] [1 3]]" {
		t.Error(classes)
	}
}

func TestGistHasEndsOfBlocks(t *testing.T) {
	gist := func(line string) any {
		return syntax.Gist([]byte("User-agent: a\n"+line+"\nUser-agent: b\nContent-Signal: search=no"), syntax.Standard)
	}
	if gist("Sitemap: /a") != gist("Sitemap: /b # c") || gist("Sitemap: /a") == gist("") {
		t.Error("a sitemap's place in a block must count, and its URL must not")
	}
}
