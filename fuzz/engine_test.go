package fuzz

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/fuzz/trial"
)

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

// spellings are the pieces of lines that the dialects read differently.
var spellings = [][]string{
	{"", "", "", " ", "\t", "\u00a0", "\v", "\xef\xbb\xbf", "\xef", "#"},
	{"User-agent", "User-agent", "user agent", "USERAGNET", "user-agents", "user\ragent", "Disallow", "Disallow", "Allow", "allowed",
		"disllow", "DISSALOW", "Dis_allow", "Sitemap", "Crawl-delay", "Host", ""},
	{":", ": ", ": ", " : ", " ", "\t", "; ", "\u2003:\u2003", "\x1a", ""},
	{"*", "*", "bot", "BOT/1", "bot2", "x", "* x", "*x", "/", "/", "/a", "/a:b", "/a b", "*a", "a", "1", ""},
	{"", "", "", " ", " # c", "#", "\u0085", "\x00a", "$"},
	{"\n", "\n", "\r\n", "\r", "\n\n"},
}

// FuzzLines holds the engine to the oracle on files of well and badly spelt lines.
func FuzzLines(f *testing.F) {
	seed(f, numbers(100)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		body := []byte(pick(s, "", "User-agent: *\n", "User-agent: bot\n"))
		for range 2 + s.below(12) {
			for _, choices := range spellings {
				body = append(body, pick(s, choices...)...)
			}
		}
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
		rs := s.ruleSet(400)
		lines, paths := rs.lines(), []string{rs.path(), rs.path(), rs.path(), "https://h" + rs.path()}
		switch s.rest.IntN(200) { // rare, and not for coverage to choose: these take a hundred times as long
		case 1: // the automaton is built ahead, and offsets pass 16 bits
			lines = slices.Insert(lines, s.below(len(lines)), strings.Repeat("Allow: /!*"+strings.Repeat("z", 8000)+"\n", 9))
		case 2: // so do line numbers
			lines = slices.Insert(lines, s.below(len(lines)), strings.Repeat("\n", 1<<16))
		case 3: // and specificity
			long := "/" + strings.Repeat("a", 1<<16-s.below(4))
			lines, paths = []string{"Disallow: " + long + "a", "Allow: " + long, "Allow: /aaaaa"}, []string{long + "a"}
		}
		pair := trial.New(t, pick(s, trial.Dialects...), []byte("User-agent: *\n"+strings.Join(lines, "\n")), "bot")
		for _, path := range paths {
			pair.Check(path)
		}
	})
}

// FuzzRespelling checks that in standard and exact, another spelling of the same
// octets, in patterns or in the path, changes nothing.
func FuzzRespelling(f *testing.F) {
	seed(f, numbers(100)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		rs, d := s.ruleSet(24), pick(s, robotsvm.Standard, robotsvm.Exact)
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
		rs, d := s.ruleSet(80), pick(s, trial.Dialects...)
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
