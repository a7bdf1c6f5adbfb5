package workload

import (
	"fmt"
	"strings"

	"github.com/robotsvm/robotsvm/bench/corpus"
)

// Recent returns n hosts with the rules of Typical, in files like those of 2024 and
// 2025: 6 KB on average, mostly comments and other crawlers' groups.
func Recent(seed uint64, n int) []corpus.Host {
	g, hosts := newGenerator(seed+1), Typical(seed, n)
	for i := range hosts {
		var before, after strings.Builder
		before.WriteString(g.comment(int(g.logNormal(10, 0.9))))
		for range 1 + int(g.logNormal(7, 0.7)) {
			[]*strings.Builder{&before, &after}[g.IntN(2)].WriteString(g.comment(g.IntN(3)) + g.otherGroups())
		}
		file := before.String() + string(hosts[i].Robots) + "\n" + after.String()
		if g.IntN(4) == 0 {
			file = strings.ReplaceAll(file, "\n", "\r\n")
		}
		hosts[i].Robots = []byte(file)
	}
	return hosts
}

func (g generator) comment(lines int) (text string) {
	for range lines {
		line := "#"
		for length := g.IntN(100); len(line) < length; {
			line += " " + g.word()
		}
		text += line + "\n"
	}
	return text
}

// otherGroups shuts out a list of crawlers, together or one by one, or gives a few their own rules.
func (g generator) otherGroups() (text string) {
	agent := func() string {
		name := g.rareWord()
		initial := string(rune('A' + g.IntN(26)))
		return g.pick("User-agent: ", "User-agent: ", "User-Agent: ") + initial + name + g.pick("Bot", "bot", "-User", "Spider", "") + "\n"
	}
	switch n := 1 + int(g.logNormal(8, 0.8)); g.IntN(3) {
	case 0:
		for range n {
			text += agent()
		}
		return text + "Disallow: /\n\n"
	case 1:
		for range n {
			text += agent() + "Disallow: /\n\n"
		}
	default:
		text = agent() + g.pick("", "", "Crawl-delay: 10\n")
		for i := range 2 * n {
			text += fmt.Sprintf("%s: %s\n", g.pick("Allow", "Disallow", "Disallow"), g.pattern(0.25, i))
		}
		text += "\n"
	}
	return text
}
