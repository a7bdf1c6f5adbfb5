package fuzz

// The builder for libFuzzer takes this file without the other tests, and swaps its import of
// testing. So it uses nothing of theirs, and hands its T to other files only as an interface.

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/fuzz/internal/witness"
	"github.com/robotsvm/robotsvm/fuzz/trial"
)

// numbers returns n seeds for a target that reads a source.
func numbers(n int) (seeds []string) {
	for i := range n {
		h := fnv.New32()
		fmt.Fprint(h, i)
		seeds = append(seeds, string(h.Sum(nil)[3:]))
	}
	return seeds
}

func mustCompile(t *testing.T, robots string, d robotsvm.Dialect) *robotsvm.Rules {
	t.Helper()
	rules, err := robotsvm.Compile([]byte(robots), "bot", robotsvm.WithDialect(d))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// FuzzBytes holds the engine to the oracle on raw bytes: a target, a line feed,
// and a file. The same bytes also serve as patterns, so that a seed which is only
// a URL or a regular expression reaches the matcher.
func FuzzBytes(f *testing.F) {
	seed(f,
		"/a/b.pdf\nUser-agent: *\nDisallow: /*.pdf$\nAllow: /a\n",
		"https://h?%C3%a9#f\n\xef\xbb\xbfuser agent bot\r\nDissallow; *é # x\rAllow:/?%",
		"//a;b\nUser-agent: bot/1\nCrawl-delay: .5\nUser-agent: x\nAllow: /;b/index.html\x00\nDisallow:",
		"/\n\xff\xfeU\x00s\x00e\x00r\x00a\x00g\x00e\x00n\x00t\x00:\x00*\x00\n\x00a\x00l\x00l\x00o\x00w\x00:\x00/\x00",
	)
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) > 2000 {
			return
		}
		target, body, _ := bytes.Cut(data, []byte("\n"))
		for _, d := range trial.Dialects {
			trial.New(t, d, body, "bot", "x").Check(string(target))
			asPatterns := trial.New(t, d, fmt.Appendf(nil, "User-agent: *\nAllow: /%s\nDisallow: /*%s", target, body), "bot")
			asPatterns.Check("/" + string(target))
		}
	})
}

// FuzzLines holds the engine to the oracle on files of well and badly spelt lines.
func FuzzLines(f *testing.F) {
	seed(f, numbers(100)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		body := s.spelt()
		origin := s.text(4, []string{"https://", "h", ":", "//", "x+1", "?", "#", ";"})
		for _, d := range trial.Dialects {
			pair := trial.New(t, d, body, "bot", "x")
			for _, target := range []string{"/", "/a", "/a:b", "/a b", origin, origin + "/a"} {
				pair.Check(target)
			}
		}
	})
}

// FuzzRules holds the engine to the oracle on rule sets with paths made from them.
func FuzzRules(f *testing.F) {
	seed(f, numbers(100)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		// The first three take a thousand times as long as the usual case.
		checkRules(t, s.ruleSet(s.thriftyShape()), s.rest.IntN(20_000))
	})
}

// TestRulesOfEverySize has the sizes that the seeds of FuzzRules are too few to reach.
func TestRulesOfEverySize(t *testing.T) {
	for i, data := range numbers(150) {
		s := newSource([]byte(data))
		checkRules(t, s.ruleSet(s.shape(400)), i/2)
	}
}

func checkRules(t *testing.T, rs *ruleSet, extreme int) {
	lines, paths := rs.lines(), []string{rs.path(), pick(rs.source, "", "https://h") + rs.path()}
	for range min(4, rs.rules/6) {
		paths = append(paths, rs.path())
	}
	switch extreme {
	case 0: // the automaton is built ahead, and offsets pass 16 bits
		lines = slices.Insert(lines, rs.below(len(lines)), strings.Repeat("Allow: /!*"+strings.Repeat("z", 8000)+"\n", 9))
	case 1: // so do line numbers
		lines = slices.Insert(lines, rs.below(len(lines)), strings.Repeat("\n", 1<<16))
	case 2: // and specificity
		long := "/" + strings.Repeat("a", 1<<16-rs.below(4))
		lines, paths = []string{"Disallow: " + long + "a", "Allow: " + long, "Allow: /aaaaa"}, []string{long + "a"}
	}
	pair := trial.New(t, pick(rs.source, trial.Dialects...), []byte("User-agent: *\n"+strings.Join(lines, "\n")+pick(rs.source, "", "\n")), "bot")
	for _, path := range paths {
		pair.Check(path)
	}
}

// FuzzKit holds the engine to the oracle as the kit holds any other.
func FuzzKit(f *testing.F) {
	Seed(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, c := range Cases(data) {
			if found := Compare(c, ours); found != nil {
				found.Minimize(ours, witness.Budget)
				t.Fatalf("%v\n%v", found.Kind, found)
			}
		}
	})
}

func ours(robots []byte, token, path string) (bool, error) {
	rules, err := robotsvm.Compile(robots, token)
	return err == nil && rules.Allowed(path), err
}

// FuzzRespelling checks that in standard and exact, another spelling of the same
// octets, in patterns or in the path, changes nothing.
func FuzzRespelling(f *testing.F) {
	seed(f, numbers(100)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		rs, d := s.ruleSet(s.shape(24)), pick(s, robotsvm.Standard, robotsvm.Exact)
		plain, respelt := "User-agent: *", "User-agent: *"
		for _, line := range rs.lines() {
			key, pattern, _ := strings.Cut(line, " ")
			pattern, anchored := strings.CutSuffix(pattern, "$")
			runs := strings.Split(pattern, "*")
			for i := range runs {
				runs[i] = s.respell(runs[i])
			}
			plain, respelt = plain+"\n"+line, respelt+"\n"+key+strings.Join(runs, "*")
			if anchored {
				respelt += "$"
			}
		}
		before, after := mustCompile(t, plain, d), mustCompile(t, respelt, d)
		for range 4 {
			path, _, _ := strings.Cut(rs.path(), "#")
			want := before.Decide(path)
			for _, target := range []string{path, s.respell(path), "http://h" + s.respell(path) + "#f", before.Path(path)} {
				for _, got := range []robotsvm.Decision{before.Decide(target), after.Decide(target)} {
					if got.Text = want.Text; got != want {
						t.Fatalf("%q on %q gives %+v\n%q on it or %q gives %+v", path, plain, want, target, respelt, got)
					}
				}
			}
		}
	})
}

// respell escapes some bytes of text, and changes the case of its escapes.
func (s *source) respell(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '%' && i+3 <= len(text) && strings.Trim(text[i+1:i+3], "0123456789abcdefABCDEF") == "":
			out.WriteString(pick(s, strings.ToLower, strings.ToUpper)(text[i : i+3]))
			i += 2
		case strings.IndexByte(":/?[]@!&'()+,;=", c) < 0 && s.oneIn(3):
			fmt.Fprintf(&out, pick(s, "%%%02x", "%%%02X"), c)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// FuzzLaws checks that the order of rules and groups, comments, line ends,
// unrelated groups and duplicates change neither verdict nor specificity.
func FuzzLaws(f *testing.F) {
	seed(f, numbers(100)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		rs, d := s.ruleSet(s.shape(80)), pick(s, trial.Dialects...)
		lines, agent := rs.lines(), "User-agent: "+pick(s, "*", "bot")
		plain := agent + "\n" + strings.Join(lines, "\n")

		for range s.below(4) {
			lines = append(lines, pick(s, lines...))
		}
		s.rest.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		var changed strings.Builder
		write := func(lines ...string) {
			for _, line := range lines {
				changed.WriteString(line + pick(s, "", "", " # Allow: /", "\n#", "\n") + pick(s, "\n", "\r\n", "\r"))
			}
		}
		for i, line := range lines {
			if i == 0 || s.oneIn(4) {
				if s.oneIn(2) {
					write("User-agent: other", pick(s, "Disallow: /", "Allow: "+rs.path()))
				}
				write(agent)
			}
			write(line)
		}
		before, after := mustCompile(t, plain, d), mustCompile(t, changed.String(), d)
		for range 4 {
			path := rs.path()
			if want, got := before.Decide(path), after.Decide(path); got.Allowed != want.Allowed || got.Specificity != want.Specificity {
				t.Fatalf("%v, %q:\n%q gives %+v\n%q gives %+v", d, path, plain, want, changed.String(), got)
			}
		}
	})
}
