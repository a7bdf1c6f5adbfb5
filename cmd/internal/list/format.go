package list

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Format is how a list is written.
type Format string

const (
	Lines     Format = "lines"
	CSV       Format = "csv"
	TSV       Format = "tsv"
	JSONLines Format = "jsonl"
	Parquet   Format = "parquet"
	Sitemap   Format = "sitemap"
)

// Formats has the names of all.
var Formats = []string{string(Lines), string(CSV), string(TSV), string(JSONLines), string(Parquet), string(Sitemap)}

// IsTable reports whether f is CSV or TSV.
func (f Format) IsTable() bool { return f == CSV || f == TSV }

// MarshalText returns the name of f.
func (f Format) MarshalText() ([]byte, error) { return []byte(f), nil }

// UnmarshalText sets f from a name, in any letter case.
func (f *Format) UnmarshalText(name []byte) error {
	if *f = Format(strings.ToLower(string(name))); !slices.Contains(Formats, string(*f)) {
		return fmt.Errorf("unknown format %q: use one of %s", name, strings.Join(Formats, ", "))
	}
	return nil
}

var (
	formatByExtension = map[string]Format{
		".csv": CSV, ".tsv": TSV, ".tab": TSV, ".jsonl": JSONLines, ".ndjson": JSONLines, ".json": JSONLines,
		".parquet": Parquet, ".pq": Parquet, ".xml": Sitemap,
	}
	codingByExtension = map[string]string{".gz": "gzip", ".zst": "zstd", ".zstd": "zstd"}
)

// CodingOf returns "gzip" or "zstd" for a name that ends as their files do, and otherwise "".
func CodingOf(name string) string { return codingByExtension[strings.ToLower(filepath.Ext(name))] }

// FormatOf returns the format in which the list with that name is read.
func (o Options) FormatOf(name string) Format {
	if CodingOf(name) != "" {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if f := cmp.Or(o.Format, formatByExtension[strings.ToLower(filepath.Ext(name))]); f != "" {
		return f
	}
	if o.Field != "" {
		return JSONLines
	}
	return Lines
}

const defaultField = "url"

// columnNamed returns which of a table's columns has the URL: that with the name
// exactly, or else in any letter case. It returns -1 if there is none.
func (o Options) columnNamed(names []string) (int, error) {
	want := cmp.Or(o.Field, defaultField)
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		is := func(name string) bool { return equal(name, want) }
		if i := slices.IndexFunc(names, is); i >= 0 && slices.ContainsFunc(names[i+1:], is) {
			return -1, fmt.Errorf("two columns are named %q; choose one with --field", want)
		} else if i >= 0 {
			return i, nil
		}
	}
	return -1, nil
}

func (o Options) noColumn(names []string) error {
	return fmt.Errorf("no column is named %q among %.40q; choose one with --field, or give another --format", cmp.Or(o.Field, defaultField), names[:min(len(names), 20)])
}
