package filter

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/agents"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/usage"
)

// crawlers compiles files for all the crawlers of a job at once.
type crawlers struct {
	tokens          []string
	roster          *syntax.Roster
	options         []robotsvm.Option
	dialect         robotsvm.Dialect
	usage, annotate bool
}

// A class is the crawlers that a file tells the same. They share one program and one match.
type class struct {
	rules       *robotsvm.Rules
	preferences *usage.Preferences
	members     []int // nil if it has all
	hasLast     bool
}

func newCrawlers(s Settings) (*crawlers, error) {
	c := &crawlers{
		dialect: s.Dialect, usage: len(s.Uses) > 0, annotate: s.Annotate,
		options: []robotsvm.Option{robotsvm.WithDialect(s.Dialect), robotsvm.WithMaxSize(robotsvm.MaxSize)},
	}
	for _, agent := range s.Agents {
		c.tokens = append(c.tokens, agents.Token(agent))
	}
	if len(c.tokens) == 0 {
		return nil, errors.New("no crawler is named")
	}
	c.roster = syntax.NewRoster(c.tokens, s.Dialect)
	return c, syntax.CheckTokens(c.tokens[0], c.tokens[1:])
}

// compile returns the classes of a file in the order of their first members, and their size in bytes.
func (c *crawlers) compile(body []byte) (classes []class, size int, err error) {
	all, sameLines := c.roster.Classes(body)
	last := len(c.tokens) - 1
	// A class has the lines of its first member, and an annotation may need those of the last crawler.
	if i := slices.IndexFunc(all, func(members []int) bool { return slices.Index(members, last) > 0 }); c.annotate && !sameLines && i >= 0 {
		all = append(slices.Clone(all), []int{last})
		all[i] = all[i][:len(all[i])-1]
	}
	for _, members := range all {
		next := class{members: members, hasLast: members[len(members)-1] == last}
		if next.rules, err = robotsvm.Compile(body, c.tokens[members[0]], c.options...); err != nil {
			return nil, 0, err
		}
		if len(members) == len(c.tokens) {
			next.members = nil
		}
		if c.usage {
			next.preferences = usage.Of(next.rules)
		}
		classes = append(classes, next)
		size += int(unsafe.Sizeof(next)) + next.rules.Size() + next.preferences.Size() + cap(next.members)*int(unsafe.Sizeof(0))
	}
	return classes, size, nil
}
