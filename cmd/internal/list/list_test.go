package list

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
)

func isURL(text string) bool { return strings.HasPrefix(text, "http://") }

// readAll returns the header and all rows, with their lines counted from the top.
func readAll(file io.Reader, name string, o Options) (header string, all []Row, err error) {
	o.IsValid = isURL
	r, err := Open(file, name, o)
	if err != nil {
		return "", nil, err
	}
	defer r.Close()
	for b, line := new(Batch), int64(0); ; {
		if err := r.Next(b); err == io.EOF {
			return r.Header, all, nil
		} else if err != nil {
			return r.Header, all, err
		}
		rows, lines := b.Rows()
		for _, row := range rows {
			all = append(all, Row{strings.Clone(row.Text), strings.Clone(row.URL), line + row.Line, row.Err})
		}
		line += lines
	}
}

// describe returns each row as its line and its URL or '!', and then any error. U stands for http://h/.
func describe(text, name string, o Options) string {
	_, rows, err := readAll(strings.NewReader(strings.ReplaceAll(text, "U/", "http://h/")), name, o)
	var words []string
	for _, row := range rows {
		if row.Err != nil {
			row.URL = "!"
		}
		words = append(words, fmt.Sprint(row.Line, ":", strings.ReplaceAll(row.URL, "http://h/", "U/")))
	}
	if err != nil {
		words = append(words, "error: "+err.Error())
	}
	return strings.Join(words, " ")
}

func TestRead(t *testing.T) {
	const urlset = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`
	for _, c := range []struct{ name, field, text, want string }{
		{"a", "", "", ""},
		{"a", "", "\uFEFF U/a \r\rU/b,c\r\nU/d\te\nU/f g", "1:U/a 3:U/b,c 4:! 5:U/f g"},
		{"a", "", "url\nhello, world\nU/a, b\nU/c", "1:url 2:hello, world 3:U/a, b 4:U/c"},
		{"a", "", strings.Repeat("\n", 1<<20) + "U/a", "1048577:U/a"},

		{"a.csv", "", "", ""},
		{"a.csv", "", "url,text\n", ""},
		{"a.CSV", "", "text, URL \r\n\"a,\r\n\"\"b\"\"\", \"U/a,\"\"b\" \r\n,\r\n\r\nc,U/c", "2:U/a,\"b 6:U/c"},
		{"a.csv", "", "\uFEFF\"url\";text\rU/a;1,5\r", "2:U/a"},
		{"a.csv", "", "sep=|\nurl|a,b,c\nU/a|d", "3:U/a"},
		{"a.csv", "", "Pages of May,,\n,,\n,url,\n,U/a,,,", "4:U/a"},
		{"a.csv", "", "url\ttext\nU/a\tb,c", "2:U/a"},
		{"a.csv", "", "id,url,text\n1,U/a,b\n2,U/c,d|url|e|f", "2:U/a 3:U/c"},
		{"a.csv", "", "URL,url\nU/a,U/b", "2:U/b"},
		{"a.csv", "Link", "url,link\nU/a,U/b", "2:U/b"},
		{"a.csv", "", "id,url,text\n1,U/a\n2\n3,U/b,c,d\n4,U/e,5\" \"f\"\n5,U/g,\"h", "2:U/a 3:! 4:! 5:U/e 6:!"},
		{"a.csv", "", "Address\nU/a\nU/b,c\n\"U/d,e\"\nU/f.png,a cat\nU/g", "2:U/a 3:U/b,c 4:U/d,e 5:! 6:U/g"},
		{"a.csv", "", "U/a,b\nU/c,\nU/d\nU/e\nU/f;g", "1:U/a,b 2:U/c, 3:U/d 4:U/e 5:U/f;g"},
		{"a.csv", "", "h/a\nU/b", "1:h/a 2:U/b"},
		{"a.tsv", "2", "a, b, c\tU/a\n\"A\", b, c\tU/b", "1:U/a 2:U/b"},
		{"a.tsv", "", "url,text\nU/a.png,a cat", "2:U/a.png"},
		{"a.tsv", "", "url\nU/a,b\nU/c,d", "2:U/a,b 3:U/c,d"},
		{"a.tsv", "", "text\turl\n\"a\nb\tc\nd\"\tU/a\n\"e\tU/b\n5\"\tU/c\n\"f\tU/d", "2:U/a 5:U/b 6:U/c 7:U/d"},

		{"a.jsonl", "", `{"url": " U/a "}` + "\n[]\n" + `{"url": null}`, "1:U/a 2:! 3:!"},
		{"a", "m.url", `{"url": "U/a", "m": {"url": "U/b", "x": {"url": 1}}}`, "1:U/b"},
		{"a", "m.url", `{"m": {"url": "U/a"}, "m.url": "U/b"}` + "\n" + `{"m.url": 1, "m": {"url": "U/a"}}`, "1:U/b 2:!"},
		{"a", "a.b.c", `{"a": {"b.c": "U/a"}, "a.b": 1}` + "\n" + `{"a": {"b.c": "U/a"}, "a": {"b": {"c": "U/b"}}}`, "1:U/a 2:!"},

		{"a.xml", "", "\n <?xml version=\"1.0\"?>\n" + urlset + "\n<url><loc>\n U/a?b&amp;c&#38;d </loc></url>\n<url><loc><![CDATA[U/e&f]]></loc></url><url/></urlset>", "4:U/a?b&c&d 6:U/e&f 6:!"},
		{"a.xml", "", `<s:urlset xmlns:s="a" xmlns:i="b"><s:url><i:image><i:loc>U/i</i:loc></i:image><i:loc>U/j</i:loc><s:loc>U/a?b&copy=1</s:loc></s:url></s:urlset>`, "1:U/a?b&copy=1"},
		{"a.xml", "", `<?xml version="1.0" encoding="ISO-8859-1"?>` + urlset + "<url><loc>U/\xe9</loc></url></urlset>", "1:U/é"},
		{"a.xml", "", "<urlset/>", ""},
		{"a.xml", "", "U/a", "1:U/a"},
	} {
		if got := describe(c.text, c.name, Options{Field: c.field}); got != c.want {
			t.Errorf("%s, %.200q: got %s, want %s", c.name, c.text, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, field, text, want string }{
		{"a", "", "url,text\nU/a.png,cat", "--format csv"},
		{"a", "", "Pages\n\"id\";\"URL\"\n1;U/a\nU/b", "--format csv"},
		{"a", "", "link,text\nU/a.png,cat", "--format csv"},
		{"a", "", "U/a.png,a cat\nU/b.png,\"dog\"\nU/c.png,cow", "--format lines"},
		{"a", "", "U/a\t1\nU/b\t2", "--format"},
		{"a", "", `{"url": "U/a"}`, "--field"},
		{"a", "", strings.Repeat("bad\n\n", 100) + "U/a", "--format"},
		{"a", "", "\uFEFF\n<?xml?>\nU/a", "--format sitemap"},
		{"a.csv", "", "<html>\nU/a", "--format"},
		{"a.jsonl", "", "PAR1\x15", "--format parquet"},
		{"a.parquet", "", "U/a", "--format"},
		{"a.parquet", "", "PAR1\x15", "damaged Parquet"},
		{"a", "ulr", `{"url": "U/a"}`, `field "ulr" is missing); give another --format or --field`},
		{"a", "url", "url,text\nU/a,b", "--format"},
		{"a.csv", "ulr", "url,text\nU/a,b", `no column is named "ulr" among ["url" "text"]; choose one with --field`},
		{"a.csv", "", "link,text\nU/a,b", "--field"},
		{"a.csv", "", "U/a.png,a cat\nU/b,url", "--field 1"},
		{"a.tsv", "", "link,text\nU/a.png,a cat", "--field"},
		{"a.csv", "", "url,url\nU/a,U/b", "two columns"},
		{"a.csv", "", "url,link\n1,U/a", "--field"},
		{"a.xml", "", "<sitemapindex><sitemap><loc>U/a</loc></sitemap></sitemapindex>", "sitemap index"},
		{"a.xml", "", "<rss/>", "no sitemap"},
		{"a.xml", "url", "U/a", "--field"},
		{"a.xml", "", "<urlset><url><loc>U/" + strings.Repeat("a", maxRow+1<<20), "longer than"},
		{"a.csv", "", "url\nU/" + strings.Repeat("a", maxRow), "longer than"},
	} {
		if got := describe(c.text, c.name, Options{Field: c.field}); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, c.want) {
			t.Errorf("%s, %.200q: got %.300s, want an error with %s", c.name, c.text, got, c.want)
		}
	}
	if got := describe(strings.Repeat("bad\n", 99)+"U/a", "a", Options{}); !strings.HasSuffix(got, "100:U/a") {
		t.Errorf("99 bad rows: %s", got)
	}
	if got := describe("U/a, b", "a.csv", Options{Format: Lines}); got != "1:U/a, b" {
		t.Errorf("--format lines: %s", got)
	}
	if got := describe("<urlset><url><loc>U/a</loc></url><url><loc>U/b", "a.xml", Options{}); !strings.HasPrefix(got, "1:U/a error: ") {
		t.Errorf("a sitemap that is cut short: %s", got)
	}
}

func TestUTF16AndGzip(t *testing.T) {
	for name, text := range map[string]string{
		"a.csv.gz": "url\tn\r\nhttp://h/é\t1\r\n",
		"a.xml.GZ": `<?xml version="1.0" encoding="UTF-16"?><urlset><url><loc>http://h/é</loc></url></urlset>`,
	} {
		var file bytes.Buffer
		w := gzip.NewWriter(&file)
		io.WriteString(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Writer(w), text)
		w.Close()
		if _, rows, err := readAll(&file, name, Options{}); err != nil || len(rows) != 1 || rows[0].URL != "http://h/é" {
			t.Errorf("%s: %v, %v", name, rows, err)
		}
	}
}

// TestLongTable reads what encoding/csv wrote, over many batches.
func TestLongTable(t *testing.T) {
	for seed, name := range []string{"a.csv", "a.tsv", "a.csv", "a.tsv"} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Comma, w.UseCRLF = rune(",\t"[seed%2]), seed >= 2
		w.Write([]string{"text", "url", "n"})
		const count = 100_000
		for i := range count {
			var text string
			for range random.IntN(9) {
				text += []string{"a", " ", "\"", ",", "\n", "\r\n", "é"}[random.IntN(7)]
			}
			if i == 500 {
				text = strings.Repeat("long\n", batchSize)
			}
			w.Write([]string{text, fmt.Sprint(`http://h/,"`, i), ""})
		}
		w.Flush()
		want := file.String()
		header, rows, err := readAll(&file, name, Options{})
		if err != nil || len(rows) != count {
			t.Fatalf("%s: %d rows, %v", name, len(rows), err)
		}
		all, line := []string{header}, int64(2)
		for i, row := range rows {
			if row.URL != fmt.Sprint(`http://h/,"`, i) || row.Line != line {
				t.Fatalf("%s: row %d, on line %d, is %+v", name, i, line, row)
			}
			all, line = append(all, row.Text), line+int64(strings.Count(row.Text, "\n"))
		}
		if strings.Join(all, "") != want {
			t.Errorf("%s: the rows do not have the file's bytes", name)
		}
	}
}

// FuzzTable holds the cutting of rows to encoding/csv, on all that it accepts.
func FuzzTable(f *testing.F) {
	f.Add([]byte("a,\"b\"\"\r\nc\",\r\n\"\",d"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range []string{"a", "a.csv", "a.tsv", "a.xml"} {
			readAll(bytes.NewReader(data), name, Options{}) // which must not panic
		}
		text := strings.ReplaceAll(string(data), "\r", "")
		want, err := csv.NewReader(strings.NewReader(text)).Read()
		if err != nil {
			return
		}
		var got []string
		l := newLayout(',')
		l.cut(strings.TrimLeft(text, "\n"), true, &got)
		if !slices.EqualFunc(got, want, func(a, b string) bool { return a == strings.TrimSpace(b) }) {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
	})
}

// FuzzField holds the reading of JSON rows to encoding/json.
func FuzzField(f *testing.F) {
	f.Add([]byte(`{"a": [{"url": 1}], "m": {"\u0075rl": "https:\/\/h/\u00e9"}}`))
	f.Add([]byte(`{"m.url": "a", "m": {"url": "b"}}`))
	f.Fuzz(func(t *testing.T, row []byte) {
		got, err := new(jsonRows).url(string(row), "m.url")
		if err != nil {
			return
		}
		var outer, inner map[string]json.RawMessage
		var want string
		err = json.Unmarshal(row, &outer)
		value, ok := outer["m.url"]
		if !ok && json.Unmarshal(outer["m"], &inner) == nil {
			value = inner["url"]
		}
		if err != nil || value != nil && (json.Unmarshal(value, &want) != nil || got != strings.TrimSpace(want)) {
			t.Fatalf("%q: got %q, want %q", row, got, want)
		}
	})
}
