package fuzz

import (
	"fmt"
	"testing"

	"github.com/robotsvm/robotsvm/fuzz/trial"
	"github.com/robotsvm/robotsvm/oracle"
	"github.com/robotsvm/robotsvm/usage"
)

// FuzzUsage holds package usage to the oracle: whose a record is, which records
// count for a path, and what they say.
func FuzzUsage(f *testing.F) {
	seed(f, numbers(200)...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		rs := s.ruleSet(s.shape(24))
		var robots string
		for _, path := range rs.patterns {
			robots += s.text(2, []string{"User-agent: *\n", "User-agent: bot\n", "User-agent: x\n", "user agent /\n", "Host: h\n", "text\n", "\n", "Disallow:\n"})
			if s.oneIn(8) {
				robots += pick(s, rs.lines()...) + "\n"
			}
			key := pick(s, "Content-Signal", "Content-Usage", "Content-Usage", "content signals", "CONTENT_USAGE", "Content-Usages")
			robots += fmt.Sprintf("%s: %s%s\n", key, pick(s, "", path+" ", path+" ", path+"\t\u00a0", "/robots "), s.preferences())
		}
		for _, d := range trial.Dialects {
			got, want := usage.Of(mustCompile(t, robots, d)), oracle.Read(oracle.Dialect(d), []byte(robots), "bot")
			for _, target := range []string{rs.path(), rs.path(), "https://h" + rs.path(), "/robots.txt", "nonsense"} {
				for use := range usage.AITrain + 1 {
					answer, line := want.Usage(target, use.String())
					if p := got.Decide(target, use); p.Answer.String() != answer || p.Line != line {
						t.Fatalf("%v, %v of %q: got %+v, want %s by line %d in\n%s", d, use, target, p, answer, line, robots)
					}
				}
			}
		}
	})
}

// preferences returns a list that is mostly well formed for one key or the other.
func (s *source) preferences() (list string) {
	for i := range s.below(4) {
		if i > 0 {
			list += pick(s, ", ", ", ", ",", " ,\t", " ", ";")
		}
		list += pick(s, "search", "ai-input", "ai-train", "train-ai", "Search", "other") +
			pick(s, "=yes", "=no", "=y", "=n", "=y", "=n", " = NO", "=n;a=1.5", `="n"`, `="a,search=n,"`, "=(n y)", "=?0", "", "=")
	}
	return list
}
