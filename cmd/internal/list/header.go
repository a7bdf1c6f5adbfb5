package list

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/word"
)

// delimiters are those that spreadsheets write, whatever they call the file.
const delimiters = ",;\t|"

// A sample is the first rows of a table, as one delimiter cuts them. Blank ones are left out.
type sample struct {
	layout
	rows []sampleRow
}

type sampleRow struct {
	fields     []string
	start, end int
}

// samples returns one for each of the delimiters, or for that in Excel's first line "sep=;".
func samples(text string, f Format) (all []sample) {
	start, delimiters := 0, delimiters
	if f == TSV {
		delimiters = "\t" + delimiters // the first wins ties
	}
	if first, rest := lines.Cut(text); len(first) == len("sep=;") && strings.EqualFold(first[:4], "sep=") && first[4] != '"' {
		start, delimiters = len(text)-len(rest), first[4:]
	}
	for _, delimiter := range []byte(delimiters) {
		s := sample{layout: newLayout(delimiter)}
		for at := start; at < len(text) && len(s.rows) < trialRows; {
			var fields []string
			r, _ := s.cut(text[at:], true, &fields)
			if at += len(r.text); r.filled > 0 {
				s.rows = append(s.rows, sampleRow{fields, at - len(r.text), at})
			}
		}
		all = append(all, s)
	}
	return all
}

// aboveData yields each sample's rows that stand above all data: titles, and any header.
// A row is data if any delimiter finds a URL in it, or text could pass for a header.
func aboveData(all []sample, o Options) iter.Seq2[sample, sampleRow] {
	data := math.MaxInt
	for _, s := range all {
		if i := slices.IndexFunc(s.rows, func(r sampleRow) bool { return slices.ContainsFunc(r.fields, o.IsValid) }); i >= 0 {
			data = min(data, s.rows[i].start)
		}
	}
	return func(yield func(sample, sampleRow) bool) {
		for _, s := range all {
			for _, row := range s.rows {
				if row.end <= data && !yield(s, row) {
					return
				}
			}
		}
	}
}

// width returns the number of fields that most rows have at least.
func (s sample) width() int {
	var widths []int
	for _, r := range s.rows {
		widths = append(widths, len(r.fields))
	}
	slices.Sort(widths)
	return widths[(len(widths)-1)/2]
}

func (r *Reader) openTable(in io.Reader, hasBOM bool, o Options) error {
	t := &table{reader: lines.NewReader(in, maxRow)}
	if err := t.more(); err != nil {
		return err
	}
	var (
		headerEnd int
		err       error
	)
	if t.layout, headerEnd, err = findLayout(samples(word.String(t.rest), r.Format), o); err != nil {
		return err
	}
	r.Header, r.fill, t.rest = string(t.rest[:headerEnd]), t.fill, t.rest[headerEnd:]
	for n := range lines.All(r.Header) {
		t.above = int64(n)
	}
	if hasBOM && r.Header != "" { // without which Excel misreads the output
		r.Header = "\uFEFF" + r.Header
	}
	return nil
}

// findLayout returns that of a table, and where its header ends.
func findLayout(all []sample, o Options) (best layout, headerEnd int, err error) {
	for s, row := range aboveData(all, o) {
		if s.column, err = o.columnNamed(row.fields); err != nil {
			return best, 0, err
		}
		if s.columns = len(row.fields); s.column >= 0 && s.columns > best.columns {
			best, headerEnd = s.layout, row.end
		}
	}
	all = slices.DeleteFunc(all, func(s sample) bool { return s.rows == nil })
	if best.columns > 0 || len(all) == 0 {
		return cmp.Or(best, newLayout(',')), headerEnd, nil
	}

	s := slices.MaxFunc(all, func(a, b sample) int { return a.width() - b.width() })
	if i := slices.IndexFunc(all, func(s sample) bool { return s.delimiter == '\t' && s.width() > 1 }); i >= 0 {
		s = all[i] // text has commas, and seldom tabs
	}
	first := s.rows[0]
	number, err := strconv.Atoi(o.Field)
	switch s.columns = s.width(); {
	case err == nil && 1 <= number && number <= s.columns:
		s.column = number - 1
	case o.Field == "" && s.columns == 1 && (len(first.fields) == 1 || o.IsValid(first.fields[0])):
	case slices.ContainsFunc(first.fields, o.IsValid):
		return best, 0, fmt.Errorf("the table has no header, and %d columns; give the number of the URL's, as in --field %d, or else --format lines",
			s.columns, slices.IndexFunc(first.fields, o.IsValid)+1)
	default:
		return best, 0, o.noColumn(first.fields)
	}
	if s.column < len(first.fields) && !strings.Contains(first.fields[s.column], "/") {
		return s.layout, first.end, nil
	}
	return s.layout, first.start, nil
}

// startsWithHeader reports whether text, which is to be read as lines, has a header
// of several columns above its first URL. A mere bad row does not look like one.
func startsWithHeader(text string, o Options) bool {
	for s, row := range aboveData(samples(text, Lines), o) {
		if column, err := o.columnNamed(row.fields); len(row.fields) > 1 && (column >= 0 || err != nil || isLikeTheRest(row, s)) {
			return true
		}
	}
	return false
}

// isLikeTheRest reports whether a row has names, as many as most rows have fields.
func isLikeTheRest(row sampleRow, s sample) bool {
	return len(row.fields) == s.width() && !slices.ContainsFunc(row.fields, func(field string) bool { return strings.ContainsAny(field, "/{") })
}

// columns matches a delimiter that is followed by what no URL holds as it is.
var columns = regexp.MustCompile(`[,;|].*[ "]`)

func looksLikeColumns(url string) bool { return columns.MatchString(url) }
