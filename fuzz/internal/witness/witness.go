// Package witness makes a failing input small, and prints it for a person to read.
package witness

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Budget is the time for minimizing one input. Go's fuzzer gives an execution ten seconds.
const Budget = 3 * time.Second

// Shrink drops ever shorter stretches of items, as delta debugging does, while fails holds of
// the rest and there is time.
func Shrink[S ~[]E, E any](items S, deadline time.Time, fails func(S) bool) S {
	for size := len(items); size > 0; size /= 2 {
		for end := len(items); end > 0 && time.Now().Before(deadline); end -= size {
			if rest := slices.Concat(items[:max(0, end-size)], items[end:]); fails(rest) {
				items = rest
			}
		}
	}
	return items
}

// Lines cuts text after each CRLF, CR and LF.
func Lines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		for {
			i := strings.IndexByte(line, '\r') + 1
			if i == 0 || i == len(line) || line[i:] == "\n" {
				break
			}
			lines, line = append(lines, line[:i]), line[i:]
		}
		lines = append(lines, line)
	}
	return lines
}

// Format prints a file with numbered lines, and below it each label with its value.
func Format(robots string, labelsAndValues ...string) string {
	const head, tail = 20, 5 // the lines that are shown of a long file
	var b strings.Builder
	lines := Lines(robots)
	for i, line := range lines {
		if text, ended := strings.CutSuffix(line, "\n"); i < head || i >= len(lines)-tail {
			if !ended || Quote(text) != text {
				text = quote(line)
			}
			fmt.Fprintf(&b, "%6d | %s\n", i+1, text)
		} else if i == head {
			fmt.Fprintf(&b, "%6s | (%d lines)\n", "...", len(lines)-head-tail)
		}
	}
	if robots == "" {
		b.WriteString("  file   empty\n")
	}
	for pair := range slices.Chunk(labelsAndValues, 2) {
		fmt.Fprintf(&b, "%6s   %s\n", pair[0], pair[1])
	}
	return b.String()
}

// longest is the most bytes of one text that are shown.
const longest = 400

// Quote returns text as it is if it is visible ASCII, and otherwise quoted as in Go.
func Quote(text string) string {
	if quoted := quote(text); quoted[1:len(quoted)-1] != text || strings.TrimSpace(text) != text {
		return quoted
	}
	return text
}

func quote(text string) string {
	if len(text) > longest {
		return fmt.Sprintf("%+q ... %d bytes ... %+q", text[:longest/2], len(text)-longest, text[len(text)-longest/2:])
	}
	return strconv.QuoteToASCII(text)
}
