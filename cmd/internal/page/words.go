package page

// This file puts the libraries' messages in words for someone who has only the page.

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/jsonin"
	"github.com/robotsvm/robotsvm/strict"
)

const (
	shownFaults = 100
	shownText   = 300 // characters of a rule or a URL
)

var raiseLimit = regexp.MustCompile(`raise the limit \(.*\)$`)

// refusal returns err as the page shows it. A fault with no Input has no place.
func refusal(err error) strict.Refusal {
	faults, ok := errors.AsType[strict.Refusal](err)
	switch malformed, isJSON := errors.AsType[*jsonin.Error](err); {
	case errors.Is(err, robotsvm.ErrTooLarge):
		return strict.Refusal{{Cause: "the file is too large", Mend: "the page takes 4 MiB, and crawlers need read only 500 KiB"}}
	case errors.Is(err, context.DeadlineExceeded):
		return strict.Refusal{{Cause: "the test takes too long", Mend: "try fewer URLs or crawlers"}}
	case isJSON && strings.Contains(malformed.Problem, "surrogate"):
		return strict.Refusal{{Cause: "the text holds half of a character, which shows as \uFFFD or as a box", Mend: "delete it"}}
	case !ok:
		return strict.Refusal{{Cause: err.Error()}}
	}
	if more := len(faults) - shownFaults; more > 0 {
		faults = append(faults[:shownFaults], strict.Fault{Cause: "and " + count(more, "more fault")})
	}
	for i := range faults {
		f := &faults[i]
		f.Cause = plain(strings.Replace(f.Cause, "UTF-16 code units", "characters (an emoji counts as two)", 1))
		f.Mend = plain(raiseLimit.ReplaceAllLiteralString(f.Mend, "choose the Standard mode"))
	}
	return faults
}

var goString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// plain undoes the escapes in the quotations of a message, so that a mend can be copied as it stands.
func plain(message string) string {
	if strings.Contains(message, `\`) {
		message = goString.ReplaceAllStringFunc(message, func(quoted string) string {
			if text, err := strconv.Unquote(quoted); err == nil {
				return `"` + text + `"`
			}
			return quoted
		})
	}
	return visible(message)
}

// visible spells out the characters that do not show, or that would turn the text around.
func visible(text string) string {
	isHidden := func(r rune) bool { return !unicode.IsPrint(r) && r != '\t' }
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isHidden(r) {
			fmt.Fprintf(&b, "‹%U›", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// short returns users' text for display.
func short(text string) string {
	if len(text) > shownText {
		if start := fmt.Sprintf("%.*s", shownText, text); len(start) < len(text) {
			text = start + "…"
		}
	}
	return visible(text)
}

// count returns "no lines", "1 line" or "2 lines".
func count(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
