package lint

import (
	"bytes"
	"cmp"
	"context"

	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// Fix returns body less the lines that Check reports as duplicate-rule, and with every other byte. That changes no
// verdict, delay or record, for any crawler in any dialect. Where Check is incomplete it may remove nothing. The only
// error is robotsvm.ErrTooLarge.
func Fix(ctx context.Context, body []byte) ([]byte, error) {
	l, err := newLinter(ctx, body)
	if err != nil {
		return nil, err
	}
	if !l.checkFile() {
		return bytes.Clone(body), nil
	}
	l.findWinners()
	spare := l.spareLines()
	return l.without(func(line int) bool { return spare[line] }), nil
}

// without returns the file less some lines. It must not be UTF-16, unless there are none.
func (l *linter) without(drop func(line int) bool) []byte {
	kept := make([]byte, 0, len(l.body))
	for line, rest := 1, string(l.body); rest != ""; line++ {
		_, next := lines.Cut(rest)
		if !drop(line) {
			kept = append(kept, rest[:len(rest)-len(next)]...)
		}
		rest = next
	}
	return kept
}

// spareLines returns rules that a rule with the same verdict covers, and of which any may go, in any
// combination, with no change in any dialect.
//
// While the groups stay as they are, removing Disallow lines can only open paths, and removing Allow lines only
// block them. So every combination lies between the file without all of the one kind and that without all of the
// other, and it is enough to compare those two with the whole. To keep the lines that decide their
// differences is to undo those, and to make no new ones.
func (l *linter) spareLines() map[int]bool {
	spare := map[int]bool{}
	for i := range l.rules {
		if r := &l.rules[i]; !l.isUTF16 && l.beater(r) != nil && l.beater(r).Kind == r.Kind && !r.endsGroup() {
			spare[r.Line] = true
		}
	}
	dialects := []syntax.Dialect{syntax.Standard, syntax.Google, syntax.Exact}
	for _, d := range dialects {
		if len(spare) > 0 {
			keepStructure(spare, syntax.Decode(l.body, d), d)
		}
	}
	for _, kind := range []syntax.Kind{syntax.Disallow, syntax.Allow} {
		for _, d := range dialects {
			if len(spare) == 0 {
				return nil
			}
			shorter := l.without(func(line int) bool { return spare[line] && l.ruleAt(line).Kind == kind })
			report := l.compare(l.body, shorter, diff.Options{Dialect: d}, l.budget)
			isExplained := report.Undecided == nil && report.Changes == nil
			for _, found := range report.Differences {
				isExplained = isExplained && spare[found.Old.Line]
			}
			if !isExplained {
				l.gaveUp = true
				return nil
			}
			for _, found := range report.Differences {
				delete(spare, found.Old.Line)
			}
		}
	}
	return spare
}

// keepStructure takes from spare a line that ends a group or a block, wherever no other does.
func keepStructure(spare map[int]bool, text string, d syntax.Dialect) {
	var first [2]int  // since the last User-agent line: the first rule, and the first record
	var stays [2]bool // some such line is not spare
	for r := range syntax.Records(text, d) {
		for i, counts := range []bool{r.Kind.IsRule(), r.Kind != syntax.Malformed} {
			switch {
			case r.Kind == syntax.UserAgent:
				if !stays[i] {
					delete(spare, first[i])
				}
				first[i], stays[i] = 0, false
			case counts:
				first[i], stays[i] = cmp.Or(first[i], r.Line), stays[i] || !spare[r.Line]
			}
		}
	}
}
