package strict

import (
	"fmt"
	"regexp"

	"github.com/robotsvm/robotsvm/internal/statement"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A mode is the grammars of the generator's fields.
type mode struct{ agent, pattern, delay, signal, usage grammar }

var (
	strictMode   = mode{withoutKey(agentFaults), patternFaults, notStrict, notStrict, notStrict}
	standardMode = mode{
		withoutKey(realAgentFaults), func(value string, bad report) { patternFaultsIn(syntax.Standard, value, bad) },
		withoutKey(delayFaults), statementFaults(syntax.ContentSignal), statementFaults(syntax.ContentUsage),
	}
)

func notStrict(_ string, bad report) {
	bad(0, "strict mode writes only User-agent, Allow, Disallow and Sitemap", "leave this out, or use standard mode")
}

var pastedKey = regexp.MustCompile(`(?i)^(user-?agent|crawl-delay|content-(signal|usage))\s*:`)

// withoutKey is g, with its own refusal for a whole line that was pasted as a value.
func withoutKey(g grammar) grammar {
	return func(value string, bad report) {
		if key := pastedKey.FindString(value); key != "" {
			bad(0, "the value starts with a key", fmt.Sprintf("leave out %q", key))
		} else {
			g(value, bad)
		}
	}
}

// realName matches a product token with any words or version after it, as in iaskspider/2.0.
var realName = regexp.MustCompile(`^(\*$|[\w.-][\w.!+/ -]*)?`)

func realAgentFaults(agent string, bad report) {
	if n := len(realName.FindString(agent)); n < len(agent) {
		bad(n, "this is neither * nor one crawler's name", "give one name a line, such as ExampleBot, and no whole User-Agent header")
	}
}

func delayFaults(delay string, bad report) {
	if _, ok := syntax.ParseDelay(delay); !ok {
		bad(0, "the delay is no number of seconds", "write one such as 10 or 0.5")
	}
}

func statementFaults(key string) grammar {
	return withoutKey(func(value string, bad report) {
		if mended, ok := statement.Check(key, value); mended != "" {
			bad(0, "crawlers would not read all of this", fmt.Sprintf("write %.200q", mended))
		} else if !ok {
			bad(0, "this has no use with an answer, or a use with none", fmt.Sprintf("write pairs such as %q", statement.Example(key)))
		}
	})
}
