package usage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/oracle"
	"github.com/robotsvm/robotsvm/usage"
)

func Example() {
	rules, _ := robotsvm.Compile([]byte(`User-agent: *
Content-Signal: search=yes, ai-train=no
Content-Signal: /press/ ai-train=yes
`), "ExampleBot")
	preferences := usage.Of(rules)
	fmt.Println(preferences.Decide("https://example.com/a", usage.AITrain))
	fmt.Println(preferences.Decide("https://example.com/press/a", usage.AITrain).Answer)
	fmt.Println(preferences.Decide("https://example.com/a", usage.AIInput).Answer)
	// Output:
	// {no 2 Content-Signal: search=yes, ai-train=no}
	// yes
	// unstated
}

func compile(tb testing.TB, robots string) *robotsvm.Rules {
	rules, err := robotsvm.Compile([]byte(robots), "bot")
	if err != nil {
		tb.Fatal(err)
	}
	return rules
}

func TestDecide(t *testing.T) {
	const all = "User-agent: *\n"
	// Each answer is for /a/b, with its line: search, ai-input, ai-train.
	for robots, want := range map[string]string{
		all + "Content-Signal: search=yes,ai-input=no, ai-train=no":                          "yes2 no2 no2",
		all + "content signal : AI-Train = No; search=maybe other=no # search=no":            "- - no2",
		all + "Content-Signal: ai-train=no, ai-train=yes, train-ai=yes":                      "- - no2",
		all + "Content-Usage: train-ai=n, search=y;x=1, ai-input=n":                          "yes2 no2 no2",
		all + "Content-Usage: train-ai=n, train-ai=y, ai-train=n":                            "- - yes2",
		all + `Content-Usage: train-ai="n", search=no, ai-input`:                             "- - -",
		all + "Content-Usage: train-ai=n,":                                                   "- - -",
		all + "Content-Usage: train-ai=n, Search=y":                                          "- - -",
		all + "Content-Usage: train-ai=n\nContent-Usage: /a train-ai=y":                      "- - yes3",
		all + "Content-Usage: train-ai=n\nContent-Usage: /a search=y":                        "yes3 - -",
		all + "Content-Usage: train-ai=n\nContent-Usage: /a":                                 "- - -",
		all + "Content-Usage: train-ai=n\nContent-Usage: /c train-ai=y":                      "- - no2",
		all + "Content-Usage: /a/ train-ai=y, search=y\nContent-Usage: /*/b$ train-ai=n":     "yes2 - no3",
		all + "Content-Signal: ai-train=no\nContent-Usage: /a/b train-ai=y":                  "- - no2",
		all + "Content-Signal: /%61\tai-train=no":                                            "- - no2",
		all + "Content-Signal: ai-train=no\nDisallow: /a":                                    "- - -",
		all + "Disallow: /c\nContent-Signal: ai-train=no":                                    "- - no3",
		all + "Content-Signal: ai-train=no\nUser-agent: bot\nAllow: /":                       "- - -",
		"User-agent: x\nContent-Signal: ai-train=no\nUser-agent: bot\nAllow: /":              "- - -",
		"Content-Signal: ai-train=no\n" + all + "Content-Signal: search=no\nUser-agent: bot": "- - no1",
		"Content-Signal: ai-train=no":                                                        "- - no1",
		"User-agent: /\nContent-Signal: ai-train=no":                                         "- - -",
	} {
		preferences, reference := usage.Of(compile(t, robots)), oracle.Read(oracle.Standard, []byte(robots), "bot")
		var got, byOracle []string
		for use := range usage.AITrain + 1 {
			p := preferences.Decide("https://h/a/b", use)
			answer, line := reference.Usage("https://h/a/b", use.String())
			got, byOracle = append(got, fmt.Sprint(p.Answer.String(), p.Line)), append(byOracle, fmt.Sprint(answer, line))
		}
		if want = strings.ReplaceAll(want, "-", "unstated0"); strings.Join(got, " ") != want || strings.Join(byOracle, " ") != want {
			t.Errorf("%q: got %v, by the oracle %v, want %s", robots, got, byOracle, want)
		}
	}
}

func TestOddArguments(t *testing.T) {
	p := usage.Of(compile(t, "Content-Signal: search=no"))
	if p.Decide("/robots.txt", usage.Search).Answer != usage.No || p.Decide("a", usage.Search).Line != 0 || p.Decide("/", 9).Line != 0 {
		t.Error("a wrong answer for /robots.txt, an invalid target or an unknown use")
	}
	if usage.Of(nil).Decide("/", usage.Search) != (usage.Preference{}) {
		t.Error("no rules state something")
	}
}

func TestCost(t *testing.T) {
	without := compile(t, "User-agent: *\nDisallow: /a\nHost: h")
	with := usage.Of(compile(t, "Content-Signal: /*a ai-train=no\nContent-Usage: train-ai=y"))
	if n := testing.AllocsPerRun(10, func() {
		if usage.Of(without) != nil || with.Decide("/b/%61", usage.AITrain).Answer != usage.No {
			t.Error("a wrong answer")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkUsage(b *testing.B) {
	for _, n := range []int{1, 10_000} {
		robots := "User-agent: *\nDisallow: /admin\nContent-Signal: search=yes, ai-train=no\n"
		for i := range n - 1 {
			robots += fmt.Sprintf("Content-Signal: /news/%d/ ai-train=yes\n", i)
		}
		rules := compile(b, robots)
		b.Run(fmt.Sprint("Of/", n), func(b *testing.B) {
			for b.Loop() {
				usage.Of(rules)
			}
		})
		b.Run(fmt.Sprint("Decide/", n), func(b *testing.B) {
			for p := usage.Of(rules); b.Loop(); {
				if p.Decide("https://example.com/news/123-a-story", usage.AITrain).Answer != usage.No {
					b.Fatal("a wrong answer")
				}
			}
		})
	}
}
