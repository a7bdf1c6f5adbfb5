package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/checker"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/lint"
	"github.com/robotsvm/robotsvm/oracle"
	"github.com/robotsvm/robotsvm/strict"
)

// FuzzJSON checks that what the JSON readers accept, encoding/json reads alike,
// and that the checker's answer is the oracle's.
func FuzzJSON(f *testing.F) {
	seed(f, `{"robots":"User-agent: *\nDisallow: /*\u00e9$","productToken":"a","path":"/%C3%A9"}`,
		`{"groups":[{"agents":["*"],"allow":[],"disallow":["/\ud83d\ude00"]}],"sitemaps":["https://h/"]}`)
	f.Fuzz(func(t *testing.T, data []byte) {
		if spec, err := strict.ParseSpec(data); err == nil {
			var want strict.Spec
			if err := json.Unmarshal(data, &want); err != nil || !cmp.Equal(want, spec, cmpopts.EquateEmpty()) {
				t.Fatalf("%q: got %v, want %v, %v", data, spec, want, err)
			}
		}
		got, err := checker.CheckJSON(data)
		if _, refused := errors.AsType[*checker.InputError](err); refused || len(data) > 4000 {
			return
		}
		var r checker.Request
		if err := errors.Join(err, json.Unmarshal(data, &r)); err != nil {
			t.Fatal(err)
		}
		if want := oracle.Decide(oracle.Exact, []byte(r.Robots), r.Path, r.ProductToken); got.Allowed != want.Allowed || got.MatchedRule != want.Winner().Text {
			t.Fatalf("%q: got %v, want %v", data, got, want)
		}
	})
}

// FuzzStrict checks that standard and exact read every accepted document alike,
// and that every fault has a place and a cause.
func FuzzStrict(f *testing.F) {
	seed(f, "User-agent: a\n# é\nAllow:\t/*%2f$\r\nDisallow:\nSitemap: https://h/s", "Disalow /a b\xff\x00\nUser-agent: 1")
	f.Fuzz(func(t *testing.T, document []byte) {
		_, err := strict.Compile(document, "a", nil, strict.Limits{Lines: 20, Document: 300, Field: 40, Groups: 2})
		if err != nil {
			for _, fault := range err.(strict.Refusal) {
				if fault.Line < 1 || fault.Column < 1 || fault.Column > len(document)+1 || fault.Cause == "" {
					t.Fatalf("%q: %+v", document, fault)
				}
			}
			return
		}
		checkDialectsAgree(t, string(document))
	})
}

func checkDialectsAgree(t *testing.T, document string) {
	for r := range syntax.Records(syntax.Decode([]byte(document), syntax.Exact), syntax.Exact) {
		if r.Kind != syntax.UserAgent {
			continue
		}
		token := strings.Replace(r.Value(), "*", "nobody", 1)
		standard, _ := robotsvm.Compile([]byte(document), token)
		exact, _ := robotsvm.Compile([]byte(document), token, robotsvm.WithDialect(robotsvm.Exact))
		if standard.Program() != exact.Program() || standard.Group() != exact.Group() {
			t.Fatalf("%q, for %s:\nstandard\n%sexact\n%s", document, token, standard.Program(), exact.Program())
		}
	}
}

// FuzzGenerate checks that the tester accepts all that the strict generator writes, and
// that in both modes parsing it gives back the groups and nothing else.
func FuzzGenerate(f *testing.F) {
	seed(f, numbers(200)...)
	smuggled := []string{"#", "\nDisallow: /", "\r", "\u0085", "\u2028", " ", "\t", ":", "$", "%", "\x00", "\xff", "\uFEFF", "\n/b", "\n\n"}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		field := func(least int, starts ...string) (given, values []string) {
			for range least + s.below(3) {
				value := pick(s, starts...)
				if s.oneIn(8) {
					value += s.text(2, smuggled) + pick(s, "", "a", string(data[:min(len(data), 3)]))
				}
				given = append(given, value)
			}
			return given, lines.Values(strings.Join(given, "\n"))
		}
		var spec, want strict.Spec
		isStrict := s.oneIn(2)
		for range 1 + s.below(3) {
			var g, w strict.Group
			g.Agents, w.Agents = field(1, "*", "a", " B-c")
			g.Allow, w.Allow = field(0, "/", "/*é", "")
			g.Disallow, w.Disallow = field(0, "/a", "/%23$")
			if !isStrict {
				g.Agents, w.Agents = field(1, "*", "AI2Bot", "a.b c/1.0")
				g.Disallow, w.Disallow = field(0, "/a", "*.b$")
				g.ContentSignal, w.ContentSignal = field(0, "search=no")
				g.ContentUsage, w.ContentUsage = field(0, "/a train-ai=n")
				given, values := field(0, "0.5")
				g.CrawlDelay, w.CrawlDelay = strings.Join(given, "\n"), strings.Join(values, "\n")
			}
			spec.Groups, want.Groups = append(spec.Groups, g), append(want.Groups, w)
		}
		spec.Sitemaps, want.Sitemaps = field(0, "https://h/s")
		document, err := strict.GenerateStandard(spec)
		if isStrict {
			document, err = strict.Generate(spec, strict.Limits{})
		}
		if err != nil {
			return
		}
		if isStrict {
			if _, err := strict.Test([]byte(document), "a", nil, strict.Limits{}); err != nil {
				t.Fatalf("%q: %v", document, err)
			}
			checkDialectsAgree(t, document)
		}
		if diff := cmp.Diff(want, specOf(document)); diff != "" || strings.ContainsAny(document, "#\r") {
			t.Fatalf("%q (-want +got):\n%s", document, diff)
		}
	})
}

func specOf(document string) (spec strict.Spec) {
	var at syntax.Position
	for r := range syntax.Records(document, syntax.Standard) {
		if at.Advance(r.Kind); at.Group > len(spec.Groups) {
			spec.Groups = append(spec.Groups, strict.Group{})
		}
		g := &spec.Groups[at.Group-1]
		list := map[string]*[]string{"User-agent": &g.Agents, "Allow": &g.Allow, "Disallow": &g.Disallow, "Sitemap": &spec.Sitemaps,
			syntax.ContentSignal: &g.ContentSignal, syntax.ContentUsage: &g.ContentUsage}[r.Key()]
		if r.Kind == syntax.CrawlDelay {
			g.CrawlDelay += r.Value()
		} else if r.Value() != "" {
			*list = append(*list, r.Value())
		}
	}
	return spec
}

// FuzzLint checks lint's claims with the oracle: a witness gets opposite verdicts, a rule that
// never wins does not, and any of the duplicates can go. It also runs lint on the raw bytes.
func FuzzLint(f *testing.F) {
	seed(f, append(numbers(100), "<html>", "user agent: a, b\nCrawl-delay x\nUser-agent: *\nAllow: /a, /b$%\nSitemap: s",
		"Usr-agent: *Allow:\n/\u200b&amp;#\nContent-Signal: a=n\n#User-agent: Google bot\nDisallow: h.com/\nSitemap: http://h")...)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSource(data)
		rs := s.ruleSet(s.shape(8))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second) // what lint has said by then must hold
		defer cancel()
		for _, body := range [][]byte{data, rs.file(rs.lines())} {
			body = body[:min(len(body), 1000)] // or the oracle would take all the time
			findings, _ := lint.Check(ctx, body)
			var losers, dropped []int
			for _, f := range findings {
				if f.Line < 1 || f.Column < 1 || f.Severity == "" || f.Message == "" || f.Mend == "" {
					t.Fatalf("%q: %+v", body, f)
				}
				if f.Code == "google-differs" &&
					oracle.Decide(oracle.Standard, body, f.Witness, f.Agent).Allowed == oracle.Decide(oracle.Google, body, f.Witness, f.Agent).Allowed {
					t.Fatalf("%q: no witness: %+v", body, f)
				}
				if f.Code == "never-wins" || f.Code == "duplicate-rule" {
					losers = append(losers, f.Line)
				}
				if f.Code == "duplicate-rule" && !rs.oneIn(3) {
					dropped = append(dropped, f.Line)
				}
			}
			var shorter []byte
			for number, line := range lines.All(string(body)) {
				if !slices.Contains(dropped, number) {
					shorter = append(append(shorter, line...), '\n')
				}
			}
			fixed, _ := lint.Fix(ctx, body)
			for i := 0; i < 20 && losers != nil; i++ {
				url, token := fmt.Sprintf("https://h%.200s", rs.path()), pick(rs.source, tokens...)
				if slices.Contains(losers, oracle.Decide(oracle.Standard, body, url, token).Winner().Line) {
					t.Fatalf("%q: one of lines %v wins on %q", body, losers, url)
				}
				for d := range oracle.Google + 1 {
					want := oracle.Decide(d, body, url, token).Allowed
					if oracle.Decide(d, fixed, url, token).Allowed != want || dropped != nil && oracle.Decide(d, shorter, url, token).Allowed != want {
						t.Fatalf("%q: without lines %v, or as %q, %s changes for %s in dialect %d", body, dropped, fixed, url, token, d)
					}
				}
			}
		}
	})
}
