package diff_test

import (
	"slices"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/oracle"
)

// words returns start followed by up to n pieces, in every way.
func words(start string, n int, pieces ...string) []string {
	all := []string{start}
	for from := 0; n > 0; n-- {
		to := len(all)
		for _, word := range all[from:to] {
			for _, piece := range pieces {
				all = append(all, word+piece)
			}
		}
		from = to
	}
	return all
}

func anchoredOrNot(patterns []string) []string {
	for _, p := range patterns {
		patterns = append(patterns, p+"$")
	}
	return patterns
}

// A judged file has the oracle's answer for each path: twice the line, and 1 if it allows.
type judged struct {
	body    []byte
	oracle  oracle.File
	answers []byte
}

func answer(allowed bool, line int) byte {
	if allowed {
		return byte(2*line + 1)
	}
	return byte(2 * line)
}

func (j *judged) answer(url string) byte {
	r := j.oracle.Decide(url)
	return answer(r.Allowed, r.Winner().Line)
}

// files returns all with up to n of the patterns.
func files(d robotsvm.Dialect, n int, patterns, paths []string) (all []*judged) {
	var rules []string
	for _, p := range patterns {
		rules = append(rules, "Allow: "+p+"\n", "Disallow: "+p+"\n")
	}
	var add func(body string, n int, rules []string)
	add = func(body string, n int, rules []string) {
		j := &judged{body: []byte(body), oracle: oracle.Read(oracle.Dialect(d), []byte(body), "bot")}
		for _, path := range paths {
			j.answers = append(j.answers, j.answer("https://h"+path))
		}
		all = append(all, j)
		for i := 0; n > 0 && i < len(rules); i++ {
			add(body+rules[i], n-1, rules[i+1:])
		}
	}
	add("User-agent: *\n", n, rules)
	return all
}

// TestBruteForce holds the report to exactly the pairs of lines that there are: the oracle
// confirms each witness, and trying every short path shows no other pair.
func TestBruteForce(t *testing.T) {
	for name, c := range map[string]struct {
		patterns, paths []string
		old, new        int // rules
	}{
		"short":   {anchoredOrNot(words("/", 2, "a", "b", "*")), words("/", 4, "a", "b", "c"), 2, 1},
		"long":    {anchoredOrNot(words("/", 4, "a", "*")), words("/", 7, "a", "c"), 1, 1},
		"overlap": {[]string{"/*ab", "/*ba", "/*a*a", "/*b*b$", "/a*b", "/*a*b*a", "/*b*a*b", "/*aba$"}, words("/", 6, "a", "b", "c"), 2, 2},
		"leading": {[]string{"", "*", "*$", "$", "*/", "*/$", "*/a", "/a", "*a$", "a"}, words("/", 4, "a", "/", "c"), 2, 1},
		"escapes": {[]string{"/%2F", "/*%2f", "/*/", "/*F", "/*%", "/%61$", "/a", "/*é", "/*%A9", "/*9$", "/%2A", "/*%24", "/$*", "/* $"},
			words("/", 3, "%2F", "%2f", "/", "F", "%", "a", "%61", "%C3", "%A9", "9", "*", "$", " "), 2, 1},
		"special": {[]string{"/", "/$", "/robots.txt$", "/*.txt$", "/r*", "/index.html", "/*/index.htm$", "/*/"},
			words("/", 3, "robots.txt", "index.htm", "l", "/", ".txt", "r"), 2, 2},
	} {
		for _, d := range []robotsvm.Dialect{robotsvm.Standard, robotsvm.Exact, robotsvm.Google} {
			t.Run(name+"/"+d.String(), func(t *testing.T) {
				t.Parallel()
				c := c
				if testing.Short() {
					c.old = 1
				}
				news := files(d, c.new, c.patterns, c.paths)
				for i, old := range files(d, c.old, c.patterns, c.paths) {
					for j, new := range news {
						if (i+j)%2 == 0 {
							checkPair(t, d, old, new, c.paths)
						} else {
							checkPair(t, d, new, old, c.paths)
						}
					}
				}
			})
		}
	}
}

func checkPair(t *testing.T, d robotsvm.Dialect, old, new *judged, paths []string) {
	report, err := diff.Compare(t.Context(), old.body, new.body, diff.Options{Dialect: d})
	if err != nil || report.Undecided != nil {
		t.Fatalf("%q to %q: %+v, %v", old.body, new.body, report, err)
	}
	var reported [][2]byte
	for _, found := range report.Differences {
		pair := [2]byte{answer(found.Old.Allowed, found.Old.Line), answer(found.New.Allowed, found.New.Line)}
		if pair != [2]byte{old.answer(found.Witness), new.answer(found.Witness)} || found.Old.Allowed == found.New.Allowed || slices.Contains(reported, pair) {
			t.Fatalf("%q to %q: wrong or repeated: %+v", old.body, new.body, found)
		}
		reported = append(reported, pair)
	}
	for i, a := range old.answers {
		if b := new.answers[i]; (a^b)&1 != 0 && !slices.Contains(reported, [2]byte{a, b}) {
			t.Fatalf("%q to %q: missed lines %d and %d, on %q", old.body, new.body, a/2, b/2, paths[i])
		}
	}
}
