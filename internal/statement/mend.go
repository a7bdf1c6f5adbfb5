package statement

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/internal/spelling"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

var (
	meantYes = regexp.MustCompile(`^(y|yes|true|on|1|allow(ed)?)$`)
	meantNo  = regexp.MustCompile(`^(n|no|false|off|0|none|deny|disallow(ed)?)$`)
	loosen   = strings.NewReplacer(":", "=", `"`, " ", "'", " ", "_", "-")
)

// Check reports whether a record says all that it seems to, and anything at all. If not, it returns the
// value to write, or "" if there is no telling. A label that is unlike any known one may be newer than we are, and is kept.
func Check(key, value string) (mended string, ok bool) {
	labels, answers := Uses, [...]string{yes: "yes", no: "no"}
	if key == syntax.ContentUsage {
		labels, answers = draftLabels, [...]string{yes: "y", no: "n"}
	}
	path, list := cutPath(value)
	var members []string
	for label, answer := range pairs(loosen.Replace(list)) {
		for use := range Uses {
			if spelling.IsNear(label, Uses[use]) || spelling.IsNear(label, draftLabels[use]) || strings.HasPrefix(label, Uses[use]+"ing") {
				label = labels[use]
			}
		}
		if meantYes.MatchString(answer) {
			answer = answers[yes]
		} else if meantNo.MatchString(answer) {
			answer = answers[no]
		} else if slices.Contains(labels[:], label) {
			return "", false
		}
		members = append(members, label+"="+answer)
	}
	mended = strings.TrimSpace(path + " " + strings.Join(members, ", "))
	switch meant, said := Read(key, mended), Read(key, value); {
	case meant.Answers == Statement{}.Answers:
		return "", said.Answers != meant.Answers
	case meant != said:
		return mended, false
	}
	return "", true
}

// Example returns a value for key that states something.
func Example(key string) string {
	if key == syntax.ContentUsage {
		return "search=y, train-ai=n"
	}
	return "search=yes, ai-train=no"
}
