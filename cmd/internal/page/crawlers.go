package page

import (
	"fmt"
	"strings"

	"github.com/robotsvm/robotsvm/cmd/internal/agents"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/strict"
)

const inputCrawlers = "crawlers"

// readCrawlers returns the names that were typed, parted by commas or line ends. Each is read
// as in a list for the commands, and a note says so where that drops a word.
func readCrawlers(q *question, a *answer) (names []string, err error) {
	var faults strict.Refusal
	var shortened []string
	values, isRobots := agents.Values([]byte(q.crawlers))
	for line, text := range values {
		refuse := func(cause, mend string) {
			faults = append(faults, strict.Fault{Input: inputCrawlers, Line: line, Column: 1, Cause: cause, Mend: mend})
		}
		if !isRobots && (strings.Contains(text, "(") || strings.HasPrefix(text, "Mozilla/")) {
			refuse("this is a whole User-Agent header", "give the crawler's name alone, such as Googlebot")
			continue
		}
		for value := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
			value = strings.TrimSpace(value)
			name := syntax.Agent(syntax.Standard, value)
			switch rest := value[len(name):]; {
			case value == "":
			case q.mode == "strict" && value != syntax.Wildcard && !syntax.IsStrictToken(value):
				refuse(fmt.Sprintf("%.80q has more than letters, _ and -", value), "give the name alone, or choose the Standard mode")
			case name == "" || rest != "" && !isRobots && !strings.ContainsAny(rest[:1], "/! \t"):
				refuse(fmt.Sprintf("%.80q is no crawler's name", value), "give one such as Googlebot, or * for those that the file does not name")
			default:
				if names = append(names, name); strings.ContainsAny(rest, " \t") {
					shortened = append(shortened, fmt.Sprintf(`"%s" is tested as %s`, value, name))
				}
			}
		}
	}
	if faults != nil {
		return nil, faults
	}
	if shortened != nil {
		a.note("A name ends at a space, so %s.", short(strings.Join(shortened, "; ")))
	}
	return syntax.Distinct(names), nil
}

// namesIn returns * and the crawlers that a file names.
func namesIn(body []byte, d syntax.Dialect) []string {
	names := []string{syntax.Wildcard}
	for r := range syntax.Records(syntax.Decode(body, d), d) {
		if r.Kind != syntax.UserAgent {
			continue
		}
		if name := syntax.Agent(d, r.Value()); name != "" { // in the exact dialect, the strict mode has passed it
			names = append(names, name)
		}
	}
	return syntax.Distinct(names)
}
