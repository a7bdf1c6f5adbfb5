package syntax

import "strings"

// A File is a file that has been read once, for any number of crawlers. Package
// compile aliases it, so it has no methods. The zero File is empty.
type File struct {
	dialect Dialect
	text    string
	records []Record
}

// Parse reads body, which it does not retain.
func Parse(body []byte, d Dialect) File {
	f := File{dialect: d, text: Decode(body, d)}
	// Growing would copy them five times over. A record has a colon, and few are shorter than this bound.
	f.records = make([]Record, 0, min(strings.Count(f.text, ":"), strings.Count(f.text, "\n")+1, len(f.text)/12))
	for r := range Records(f.text, d) {
		if r.Kind != Malformed {
			f.records = append(f.records, r)
		}
	}
	return f
}

// Open returns the dialect of f, its text, and its records but the Malformed
// ones. The caller must not change them.
func Open(f File) (Dialect, string, []Record) { return f.dialect, f.text, f.records }
