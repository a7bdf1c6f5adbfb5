// Package agents reads the names of the crawlers that a command is asked about.
package agents

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

// unnamed is a product token that no file can know of.
var unnamed = rand.Text()

// Token returns the product token that stands for a name. That is the name, unless
// it is "*", a crawler that no group names.
func Token(name string) string {
	if name == syntax.Wildcard {
		return unnamed
	}
	return name
}

// Read returns the names in a list that has one a line, or in the User-agent lines of
// a robots.txt. Each is read as such a line's value is, so CCBot/2.0 is CCBot.
func Read(body []byte) (names []string, err error) {
	records := slices.Collect(syntax.Records(syntax.Decode(body, syntax.Standard), syntax.Standard))
	isRobots := slices.ContainsFunc(records, func(r syntax.Record) bool { return r.Kind == syntax.UserAgent })
	for _, r := range records {
		value := r.Text
		if isRobots {
			value = r.Value()
		}
		name := syntax.Agent(syntax.Standard, value)
		switch rest := strings.TrimSpace(value[len(name):]); {
		case isRobots && (r.Kind != syntax.UserAgent || name == ""):
		case name == "":
			return nil, fmt.Errorf("line %d names no crawler: %.80q", r.Line, value)
		case !isRobots && strings.IndexAny(rest, ",;:") == 0 && strings.Trim(rest, ",; ") != "": // the others would be passed over
			return nil, fmt.Errorf("line %d has more than a name: %.80q; write one a line", r.Line, value)
		default:
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, errors.New("it names no crawler")
	}
	return names, nil
}
