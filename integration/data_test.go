package integration

// This file tests index and filter against the tools of a data team.

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/internal/warc"
)

// A desk is an empty folder, with the command and a Python that has pyspark, pyarrow and duckdb.
type desk struct {
	*testing.T
	dir, robotsvm, bin string
}

func newDesk(t *testing.T) desk {
	prefix := os.Getenv("ROBOTSVM_PYTHON_ENV")
	if prefix == "" {
		t.Skip("ROBOTSVM_PYTHON_ENV is not set; .ci/run makes such an environment")
	}
	d := desk{t, t.TempDir(), filepath.Join(t.TempDir(), "robotsvm"), filepath.Join(prefix, "bin")}
	mustRun(t, "..", "go", "build", "-o", d.robotsvm, "./cmd/robotsvm")
	return d
}

func (d desk) try(name string, args ...string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(d.bin, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), "PATH="+d.bin+":"+os.Getenv("PATH"), "SPARK_LOCAL_IP=127.0.0.1")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (d desk) run(name string, args ...string) string {
	d.Helper()
	out, err := d.try(name, args...)
	if err != nil {
		d.Fatalf("%s: %v\n%s", name, err, out[max(0, len(out)-5000):])
	}
	return out
}

func (d desk) write(name string, data []byte) {
	name = filepath.Join(d.dir, name)
	os.MkdirAll(filepath.Dir(name), 0o777)
	if err := os.WriteFile(name, data, 0o666); err != nil {
		d.Fatal(err)
	}
}

func (d desk) read(name string) []byte {
	d.Helper()
	data, err := os.ReadFile(filepath.Join(d.dir, name))
	if err != nil {
		d.Fatal(err)
	}
	return data
}

func abs(name string) string {
	name, _ = filepath.Abs(name)
	return name
}

func TestParquet(t *testing.T) {
	d := newDesk(t)
	d.run("python", abs("testdata/parquet_test.py"), d.robotsvm)
}

func archive(t *testing.T, first, count int) []byte {
	var out bytes.Buffer
	if err := workload.WriteArchive(&out, workload.Hosts(t), first, count); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestSpark(t *testing.T) {
	d := newDesk(t)
	for i := range 6 { // some redirects lead into the file before
		d.write(fmt.Sprintf("archives/%d/%d.warc.gz", i%2, i), archive(t, 10*i, 10))
	}
	var urls []string
	for n, hosts := 0, workload.Hosts(t); n < 60; n++ {
		for _, url := range workload.Site(hosts, n).URLs {
			urls = append(urls, url, strings.Replace(url, "https", "http", 1))
		}
	}
	d.write("urls.txt", []byte(strings.Join(urls, "\n")))
	d.write("agents.txt", []byte(strings.Join(workload.AICrawlers, "\n")))
	submit := []string{"--master", "local[2]", "--conf", "spark.ui.enabled=false", "--conf", "spark.sql.shuffle.partitions=2"}
	d.run("spark-submit", append(submit, abs("testdata/spark_shards.py"), "write")...)

	flags := []string{"--agents", filepath.Join(d.dir, "agents.txt"), "--usage", "ai-train"}
	job := slices.Concat(submit, []string{abs("../spark/filter_shards.py"), "archives", "shards", "work", "by-spark",
		"--robotsvm", d.robotsvm, "--archives-per-task", "2", "--shards-per-task", "2"}, flags)
	d.run("spark-submit", job...)
	d.run(d.robotsvm, slices.Concat([]string{"filter", "--robots", "archives", "-o", "alone", "--summary", "alone.json", "shards"}, flags)...)
	if got, want := d.read("by-spark/_summary.json"), d.read("alone.json"); !bytes.Equal(got, want) {
		t.Errorf("the summary is %s, and that of one process %s", got, want)
	}
	d.run(d.robotsvm, slices.Concat([]string{"filter", "--robots", "archives", "-o", "lines", "urls.txt"}, flags)...)
	d.run("spark-submit", append(submit, abs("testdata/spark_shards.py"), "compare")...)

	d.write("archives/0/cut.warc.gz", archive(t, 60, 10)[:3000])
	if out, err := d.try("spark-submit", job...); err == nil || !strings.Contains(out, "cut.warc.gz: damaged or no WARC file: record ") {
		t.Errorf("a job with a damaged archive ended with %v:\n%s", err, out)
	}
}

// TestAgainstGowarc holds our reader of records to another, on generated and on real archives.
func TestAgainstGowarc(t *testing.T) {
	t.Run("generated", func(t *testing.T) { compareWithGowarc(t, archive(t, 0, 200)) })
	t.Run("real", func(t *testing.T) {
		names, _ := filepath.Glob(corpus.Path(t, "corpus/warc/*"))
		if len(names) == 0 {
			t.Fatal("no archives")
		}
		for _, name := range names {
			data, _ := os.ReadFile(name)
			compareWithGowarc(t, data)
		}
	})
}

func compareWithGowarc(t *testing.T, data []byte) {
	theirs, err := gowarc.NewWarcFileReaderFromStream(bytes.NewReader(data), 0, gowarc.WithSkipParseBlock())
	if err != nil {
		t.Fatal(err)
	}
	plain := io.Reader(bytes.NewReader(data))
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		plain = unpacked
	}
	if err := warc.NewReader(1<<20).Each(plain, func(got *warc.Record) error {
		next, err := theirs.Next()
		if err != nil {
			return err
		}
		defer next.Close()
		want := next.WarcRecord
		block, _ := want.Block().RawBytes()
		wantBlock, _ := io.ReadAll(block)
		wantDate, _ := want.Date()
		date, err := warc.ParseDate(got.Date)
		if got.Type != want.Type().String() || got.Target != want.WarcHeader().Get(gowarc.WarcTargetURI) || !date.Equal(wantDate) || !bytes.Equal(got.Block, wantBlock) {
			t.Errorf("got a %s for %s of %v with %d bytes, want %v", got.Type, got.Target, date.Format(time.RFC3339), len(got.Block), want.WarcHeader())
		}
		return err
	}); err != nil {
		t.Error(err)
	}
	if _, err := theirs.Next(); err != io.EOF {
		t.Errorf("after our last record, gowarc gives %v", err)
	}
}
