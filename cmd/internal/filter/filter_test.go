package filter

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/crawl"
	"github.com/robotsvm/robotsvm/index"
	"github.com/robotsvm/robotsvm/internal/packed"
	"github.com/robotsvm/robotsvm/usage"
)

func folder(t *testing.T, files map[string]string) string {
	dir, all := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, all); err != nil {
		t.Fatal(err)
	}
	return dir
}

func open(t *testing.T, s Settings, cacheSize int, robots map[string]string) *Filter {
	f, err := Open(s, []string{folder(t, robots)}, cacheSize)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

var noZeros = map[string]string{"h.txt": "User-agent: *\nDisallow: /*0$"}

// TestLongList checks order, counts and line numbers over many batches.
func TestLongList(t *testing.T) {
	f := open(t, Settings{Agents: []string{"a"}}, 1<<20, noZeros)
	var list, want strings.Builder
	for line := 1; line <= 200_000; line++ {
		switch {
		case line == 1001:
			list.WriteString("https://h/" + strings.Repeat("a", 16<<20))
		case line == 150_001:
			list.WriteString("https://h/0\tscore")
		default:
			fmt.Fprint(&list, "https://h/", line)
			if line%10 != 0 {
				fmt.Fprint(&want, "https://h/", line, "\n")
			}
		}
		list.WriteString("\r\n")
	}
	for _, coding := range []string{"", "gzip", "zstd"} {
		input := []byte(list.String())
		if coding != "" {
			input = packers[coding](nil, input)
		}
		var out bytes.Buffer
		var bad []int64
		f.BadRow = func(_ string, line int64, _ error) { bad = append(bad, line) }
		s, err := f.Apply(bytes.NewReader(input), "-", &Output{Writer: &out, Coding: coding})
		outCoding := packed.Coding(out.Bytes())
		plain, _ := packed.Open(&out)
		got, _ := io.ReadAll(plain)
		counts := Counts{"allowed": 179_998, "restricted": 0, "disallowed": 20_000, "unknown": 0, "invalid": 2}
		if err != nil || outCoding != coding || string(got) != want.String() || !cmp.Equal(bad, []int64{1001, 150_001}) || !cmp.Equal(s.Verdicts, counts) {
			t.Errorf("%q: got %d bytes, bad rows %v, %v, %v", coding, len(got), bad, s, err)
		}
		if _, err := f.Apply(bytes.NewReader(input[:len(input)-5]), "-", &Output{Writer: io.Discard}); err == nil && coding != "" {
			t.Errorf("%q: a cut list was accepted", coding)
		}
	}
}

// TestManyCrawlers holds classes, shared programs and a cache that is far too small to
// the plain way: each crawler's own rules for each site.
func TestManyCrawlers(t *testing.T) {
	hosts, robots := workload.Hosts(t), map[string]string{}
	agents := append([]string{"Googlebot", "*"}, workload.AICrawlers[:8]...)
	type row struct{ url, annotated string }
	var rows []row
	want := map[string]Counts{}
	for _, agent := range agents {
		want[agent] = Counts{"allowed": 0, "restricted": 0, "disallowed": 0}
	}
	for n := range 400 {
		site := workload.Site(hosts, n/2)
		site.Robots = fmt.Appendf(site.Robots, "\nSitemap: /%d # which is all that differs", n)
		robots[fmt.Sprint("h", n, ".txt")] = string(site.Robots)
		for _, url := range site.URLs[:min(len(site.URLs), 8)] {
			_, path := corpus.Split(url)
			worst, annotated := allowed, ""
			for _, agent := range agents {
				rules, _ := robotsvm.Compile(site.Robots, strings.Replace(agent, "*", "nobody", 1))
				d := crawl.Result{Rules: rules}.Decide(path)
				v, reason, line := disallowed, d.Reason.String(), d.Line
				if p := usage.Of(rules).Decide(path, usage.AITrain); d.Allowed && p.Answer == usage.No {
					v, reason, line = restricted, "ai-train", p.Line
				} else if d.Allowed {
					v = allowed
				}
				if want[agent][verdictNames[v]]++; v > worst || worst == allowed {
					worst, annotated = v, fmt.Sprintf("%s\t%s\t%d", verdictNames[v], reason, line)
				}
			}
			rows = append(rows, row{fmt.Sprint("https://h", n, path), annotated})
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	var list string
	for _, r := range rows {
		list += r.url + "\n"
	}
	for _, c := range []struct {
		annotate  bool
		cacheSize int
	}{{true, 50 << 10}, {false, 1 << 30}} {
		f := open(t, Settings{Agents: agents, Uses: []usage.Use{usage.AITrain}, Annotate: c.annotate}, c.cacheSize, robots)
		var out strings.Builder
		s, err := f.Apply(strings.NewReader(list), "-", &Output{Writer: &out})
		if diff := cmp.Diff(want, s.Crawlers); err != nil || diff != "" || s.Verdicts["restricted"] == 0 {
			t.Errorf("%+v: %v, %v, %s", c, s, err, diff)
		}
		if fits := s.compiled <= 200; f.cache.size > c.cacheSize && len(f.cache.queue) > 1 || f.cache.sites.count != len(f.cache.queue) || fits == c.annotate {
			t.Errorf("%+v: %d files compiled, and %d bytes kept", c, s.compiled, f.cache.size)
		}
		for i, line := range slices.Collect(strings.Lines(out.String())) {
			if c.annotate && !strings.HasPrefix(line, rows[i].annotated+"\t") {
				t.Fatalf("got %q, want %q", line, rows[i])
			}
		}
	}
}

// TestFailedShard checks that nothing appears of a shard that cannot be read to its end.
func TestFailedShard(t *testing.T) {
	f := open(t, Settings{Agents: []string{"a"}}, 1<<20, noZeros)
	list := packers["gzip"](nil, bytes.Repeat([]byte("https://h/1\n"), 100_000))
	shard, dir := Shard{filepath.Join(folder(t, map[string]string{"a": ""}), "a"), "a"}, t.TempDir()
	_, _, err := (&Folder{dir}).Write(f, shard, bytes.NewReader(list[:len(list)-9]))
	if left, _ := filepath.Glob(dir + "/*a*"); err == nil || left != nil {
		t.Errorf("got %v, and %v", err, left)
	}
}

// TestReceiptVersion1 reads a stored sample, which must never be made anew.
func TestReceiptVersion1(t *testing.T) {
	const sample = "testdata/version-1.receipt"
	r, err := readReceipt(sample)
	settings := Settings{Agents: []string{"a", "*"}, Uses: []usage.Use{usage.AITrain}, Dialect: robotsvm.Google, MaxSize: 4 << 20, Field: "url"}
	if s := r.Summary; err != nil || r.Size != 28 || r.Job.InputSize != 59 || !s.Settings.equal(settings) || s.Crawlers["*"]["disallowed"] != 1 || s.Captures.Latest.Year() != 2025 {
		t.Errorf("%+v, %v", r, err)
	}
	data, _ := os.ReadFile(sample)
	newer := folder(t, map[string]string{"r": strings.Replace(string(data), `"version":1`, `"version":2`, 1)})
	if _, err := readReceipt(filepath.Join(newer, "r")); !strings.Contains(fmt.Sprint(err), "format version 2") {
		t.Errorf("a newer version: %v", err)
	}
}

func TestCacheGrowsWhenSitesComeAgain(t *testing.T) {
	f := open(t, Settings{Agents: []string{"a"}}, 1<<20, noZeros)
	f.cache.room = 1 << 10
	for round, want := range []int{1 << 10, 1 << 20} {
		for i := range 1000 {
			f.cache.site(fmt.Sprint("https://h", i), new(tally))
		}
		if f.cache.room != want || f.cache.size > want {
			t.Errorf("round %d: %d bytes of %d", round, f.cache.size, f.cache.room)
		}
	}
}

// TestLinesWithinClass has two crawlers that are told the same on different lines.
func TestLinesWithinClass(t *testing.T) {
	const rules = "\nAllow: /a\nDisallow: /b\n"
	f := open(t, Settings{Agents: []string{"x", "y"}, Annotate: true}, 1<<20, map[string]string{"h.txt": "User-agent: x" + rules + "User-agent: y" + rules})
	var out strings.Builder
	f.Apply(strings.NewReader("http://h/a\nhttp://h/b"), "-", &Output{Writer: &out})
	if want := "allowed\trule\t5\thttp://h/a\ndisallowed\trule\t3\thttp://h/b\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestUsageOfEachForm(t *testing.T) {
	f := open(t, Settings{Agents: []string{"a"}, Uses: []usage.Use{usage.Search}}, 1<<20, map[string]string{"h.txt": "Content-Signal: /a search=no"})
	if s, err := f.Apply(strings.NewReader("http://h/b/../a\nhttp://h/b/../c"), "-", &Output{Writer: io.Discard}); s.Verdicts["restricted"] != 1 || s.Passed != 1 {
		t.Error(s, err)
	}
}

func TestOutput(t *testing.T) {
	f := open(t, Settings{Agents: []string{"a"}}, 1<<20, noZeros)
	var out bytes.Buffer
	both := &Output{Writer: &out}
	f.Apply(strings.NewReader("\uFEFFurl;n\r\nhttp://h/0;1\r\nhttp://h/1; 2"), "a.csv", both)
	f.Apply(strings.NewReader("url;n\nhttp://h/2;3\n"), "b.csv", both)
	if want := "\uFEFFurl;n\r\nhttp://h/1; 2\nhttp://h/2;3\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
	out.Reset()
	f.Apply(strings.NewReader("url\tn\nhttp://h/1\t\"\x1b\n\"\n"), "a.tsv", &Output{Writer: &out, Terminal: true})
	if want := "url\tn\nhttp://h/1\t\"\\x1b\\x0a\"\n"; out.String() != want {
		t.Errorf("on a terminal: got %q, want %q", &out, want)
	}
	for coding := range packers {
		out.Reset()
		if f.Apply(strings.NewReader("http://h/0"), "a", &Output{Writer: &out, Coding: coding}); packed.Coding(out.Bytes()) != coding {
			t.Errorf("no rows in %s: %q", coding, &out)
		}
	}
}

func TestCaptureDates(t *testing.T) {
	s := NewSummary(Settings{})
	for _, dates := range [][]int64{{5}, {noDate}, {9, 2}, {4}} {
		tally, part := newTally(0), NewSummary(Settings{})
		for _, date := range dates {
			tally.addDate(date)
		}
		part.addTally(&tally)
		s.Add(part)
	}
	if c := s.Captures; c.Earliest.Unix() != 2 || c.Latest.Unix() != 9 {
		t.Error(c)
	}
}

// TestFailedLookup has two indexes that disagree on a host, which only a look-up finds.
func TestFailedLookup(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	if _, err := (index.Config{}).Build(path, folder(t, map[string]string{"h.txt": "", "g.txt": ""})); err != nil {
		t.Fatal(err)
	}
	f, err := Open(Settings{Agents: []string{"a"}, AllowUnknown: true}, []string{path, folder(t, noZeros)}, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var out strings.Builder
	_, err = f.Apply(strings.NewReader("http://g/\nhttp://h/\nhttp://g/"), "-", &Output{Writer: &out})
	if !strings.HasPrefix(fmt.Sprint(err), "after line 1: ") || out.String() != "http://g/\n" {
		t.Errorf("got %q and %v", &out, err)
	}
}

// TestSiteTable adds and removes sites whose hashes crowd together, around the table's end.
func TestSiteTable(t *testing.T) {
	table, random := newSiteTable(), rand.New(rand.NewPCG(1, 2))
	var all []*site
	for i := range 6000 {
		all = append(all, &site{prefix: fmt.Sprint(i), hash: 99 - random.Uint64N(2+2*uint64(i))})
		if table.add(all[len(all)-1]); i%3 == 0 {
			k := random.IntN(len(all))
			if table.remove(all[k]); table.find(all[k].prefix, all[k].hash) != nil {
				t.Fatal("a site was not removed")
			}
			all = slices.Delete(all, k, k+1)
		}
	}
	for _, s := range all {
		if table.find(s.prefix, s.hash) != s {
			t.Fatal("a site was lost")
		}
	}
}
