package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// Agents lists at most so many names, and counts the rest.
func Agents(agents []string, most int) string {
	names := slices.Clone(agents[:min(len(agents), most)])
	if i := slices.Index(names, syntax.Wildcard); i >= 0 {
		names[i] = "any crawler that no group names (*)"
	}
	if len(agents) > most {
		names = append(names, fmt.Sprint(len(agents)-most, " more"))
	}
	return strings.Join(names, ", ")
}

// Doubt says for whom a comparison is undecided, and why.
func Doubt(d diff.Doubt) string {
	what := "there may be more differences"
	if cmp.Or(d.OldLine, d.NewLine) != 0 {
		what = fmt.Sprintf("old line %d and new line %d overlap in too many ways", d.OldLine, d.NewLine)
	}
	return fmt.Sprintf("for %s: %s", Agents(d.Agents, 20), what)
}
