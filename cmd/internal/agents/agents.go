// Package agents reads the names of the crawlers that a command is asked about.
package agents

import (
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

// unnamed is a product token that no file can know of. It is all letters, as the strict tester asks.
var unnamed = strings.NewReplacer("2", "a", "3", "b", "4", "c", "5", "d", "6", "e", "7", "f").Replace(rand.Text())

// Token returns the product token that stands for a name. That is the name, unless
// it is "*", a crawler that no group names.
func Token(name string) string {
	if name == syntax.Wildcard {
		return unnamed
	}
	return name
}

// Values yields the numbered lines of a list or, if it is a robots.txt, the User-agent values that name someone.
func Values(body []byte) (values iter.Seq2[int, string], isRobots bool) {
	records := slices.Collect(syntax.Records(syntax.Decode(body, syntax.Standard), syntax.Standard))
	isRobots = slices.ContainsFunc(records, func(r syntax.Record) bool { return r.Kind == syntax.UserAgent })
	return func(yield func(int, string) bool) {
		for _, r := range records {
			if !isRobots && !yield(r.Line, r.Text) ||
				r.Kind == syntax.UserAgent && syntax.Agent(syntax.Standard, r.Value()) != "" && !yield(r.Line, r.Value()) {
				return
			}
		}
	}, isRobots
}

// Read returns the names in a list that has one a line, or in the User-agent lines of
// a robots.txt. Each is read as such a line's value is, so CCBot/2.0 is CCBot.
func Read(body []byte) (names []string, err error) {
	values, isRobots := Values(body)
	for line, value := range values {
		name := syntax.Agent(syntax.Standard, value)
		switch rest := strings.TrimSpace(value[len(name):]); {
		case name == "":
			return nil, fmt.Errorf("line %d names no crawler: %.80q", line, value)
		case !isRobots && strings.IndexAny(rest, ",;:") == 0 && strings.Trim(rest, ",; ") != "": // the others would be passed over
			return nil, fmt.Errorf("line %d has more than a name: %.80q; write one a line", line, value)
		}
		names = append(names, name)
	}
	if names == nil {
		return nil, errors.New("it names no crawler")
	}
	return names, nil
}
