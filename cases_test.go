package robotsvm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/fuzz/table"
	"github.com/robotsvm/robotsvm/fuzz/trial"
)

// TestCases runs testdata/cases.txt.
func TestCases(t *testing.T) {
	rows, err := table.Cases()
	if len(rows) == 0 {
		t.Fatal(err)
	}
	for _, row := range rows {
		for i, d := range trial.Dialects {
			t.Run(row.Name+"/"+d.String(), func(t *testing.T) { checkAnswer(t, d, row.Robots, row.Tokens, row.Target, row.Answers[i]) })
		}
	}
}

// checkAnswer holds the oracle to want, and the engine to the oracle.
func checkAnswer(t *testing.T, d robotsvm.Dialect, robots string, tokens []string, target, want string) {
	t.Helper()
	r := trial.New(t, d, []byte(robots), tokens...).Crowd().Check(target)
	got := fmt.Sprint(map[bool]string{true: "+", false: "-"}[r.Allowed], r.Winner().Line)
	if r.Invalid {
		got = "!"
	} else if strings.Contains(want, "/") {
		got += fmt.Sprint("/", r.Winner().Specificity)
	}
	if got != want {
		t.Errorf("%q as %v: got %s, want %s", target, tokens, got, want)
	}
}

// TestReported runs small forms of faults that users found in other parsers.
func TestReported(t *testing.T) {
	reports, err := table.Reported()
	if len(reports) == 0 {
		t.Fatal(err)
	}
	for _, c := range reports {
		t.Run(c.Kind, func(t *testing.T) {
			want := fmt.Sprint(map[bool]string{true: "+", false: "-"}[c.Allowed], c.Line)
			checkAnswer(t, robotsvm.Standard, c.Robots, []string{c.Agent}, c.URL, want)
			if diff := cmp.Diff(c.Sitemaps, mustParse(t, c.Robots).Sitemaps()); diff != "" {
				t.Errorf("sitemaps (-want +got):\n%s", diff)
			}
			delay, ok := mustCompile(t, c.Robots, c.Agent).CrawlDelay()
			if c.CrawlDelay != nil && delay != time.Duration(*c.CrawlDelay*1e9) || c.Kind == "crawl-delay-not-finite" && ok {
				t.Errorf("crawl delay %v, %v", delay, ok)
			}
		})
	}
}

// TestEveryByte puts each byte at each place of a file and of a target, in place of
// the byte there and before it.
func TestEveryByte(t *testing.T) {
	variants := func(text string) (all []string) {
		for i := range len(text) {
			for c := range 256 {
				b := string([]byte{byte(c)})
				all = append(all, text[:i]+b+text[i:], text[:i]+b+text[i+1:])
			}
		}
		return all
	}
	for _, d := range trial.Dialects {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			for _, robots := range variants("User-agent:a\nDisallow:/\nAllow: /b\n") {
				pair := trial.New(t, d, []byte(robots), "a")
				pair.Check("/a")
				pair.Check("/b")
			}
			pair := trial.New(t, d, []byte("User-agent: *\nDisallow: /\nAllow: /*o%2Fb$"), "a")
			for _, target := range slices.Concat(variants("ab://h/o%2Fb"), variants("/r%6Fbots.txt")) {
				pair.Check(target)
			}
		})
	}
}

// TestEveryEscape tries each escape, in each letter case, on each piece of it.
func TestEveryEscape(t *testing.T) {
	const digits = "0123456789ABCDEFabcdef"
	for _, d := range trial.Dialects {
		for _, high := range digits {
			for _, low := range digits {
				escape, robots := "%"+string(high)+string(low), "User-agent: *"
				for _, piece := range []string{escape[:1], escape[:2], escape, escape[1:], escape[1:2], escape[2:], "%25" + escape[1:]} {
					robots += "\nAllow: /*" + piece + "\nAllow: /*x" + piece + "*x"
				}
				pair := trial.New(t, d, []byte(robots), "a")
				for _, middle := range []string{escape, strings.ToUpper(escape), "%25" + escape[1:], "%80", "%9F", "%C3"} {
					pair.Check("/x" + middle + "x")
				}
			}
		}
	}
}

// words returns every string of up to n of the pieces.
func words(n int, pieces ...string) []string {
	all := []string{""}
	for start := 0; n > 0; n-- {
		end := len(all)
		for _, w := range all[start:end] {
			for _, p := range pieces {
				all = append(all, w+p)
			}
		}
		start = end
	}
	return all
}

// TestExhaustive tries every small rule set on every small path.
func TestExhaustive(t *testing.T) {
	try := func(t *testing.T, d robotsvm.Dialect, rules string, paths []string) {
		pair := trial.New(t, d, []byte("User-agent: *\n"+rules), "ExampleBot").Crowd()
		for _, path := range paths {
			pair.Check("/" + path)
		}
	}
	for _, d := range trial.Dialects {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			size := 3
			if testing.Short() {
				size = 2
			}
			paths := words(3, "a", "/", "%2F", "%61", "*", "$")
			for _, pattern := range words(size+1, "a", "/", "*", "$", "%2F") {
				try(t, d, "Disallow: "+pattern, paths)
			}
			// Google's stars and pattern ends can cut an escape.
			paths = words(size, "%", "C", "3", "%C3", "%c3", "\xC3")
			for _, pattern := range words(size+1, "%", "C", "3", "\xC3", "*") {
				try(t, d, "Disallow: /*"+pattern+"\nAllow: /*"+pattern+"$", paths)
			}
			paths = words(4, "a", "/")
			patterns := words(size, "a", "/", "*", "$")
			for _, first := range patterns {
				for _, second := range patterns {
					try(t, d, "Disallow: /"+first+"\nAllow: /"+second, paths)
				}
			}
			patterns = words(2, "a", "/", "*")
			for _, rules := range words(size, prefixAll("\nDisallow: ", patterns)...) {
				try(t, d, strings.Replace(rules, "Disallow", "Allow", 1), paths)
			}
		})
	}
}

func prefixAll(prefix string, list []string) (out []string) {
	for _, s := range list {
		out = append(out, prefix+s)
	}
	return out
}

// TestEveryLength ends a pattern at each length around those at which a list or a window
// ends, and follows it in the path by each thing that the normal form changes.
func TestEveryLength(t *testing.T) {
	for n := range 70 {
		text := strings.Repeat("a", n)
		for _, pattern := range []string{"/" + text, "/*" + text, "/" + text + "%2F", "/" + text + "*b"} {
			for _, end := range []string{"", "$", "*", "a"} {
				pair := trial.New(t, robotsvm.Standard, []byte("User-agent: *\nDisallow: "+pattern+end), "a")
				for _, rest := range []string{"", "#f", "%61", "%61#", "*", "%2f", "%2F#", "b", "%62#"} {
					pair.Check("/" + text + rest)
				}
			}
		}
	}
}
