package main

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/workload"
)

type allowAll struct{}

func (allowAll) Allowed(string) bool { return true }

type allocating struct{ kept *[]byte }

func (a allocating) Allowed(path string) bool {
	*a.kept = []byte(path)
	return true
}

func TestAnswersAreChecked(t *testing.T) {
	hosts, files := workload.Typical(1, 20), 0
	lax := &engine{name: "lax", compile: func([]byte) (matcher, error) { return allowAll{}, nil }}
	picky := &engine{name: "picky", compile: func(robots []byte) (matcher, error) {
		if files++; files == 1 {
			return nil, errors.New("refused")
		}
		return compileOurs(robots)
	}}
	f, err := newField("test", hosts, []*engine{ours, lax, picky}, compileOracle)
	if err != nil || len(f.sites) != 19 || f.refused[picky] != 1 || f.wrong[picky] != 0 || f.wrong[lax] == 0 {
		t.Errorf("got %+v, %v", f, err)
	}
	lax.own = true
	if _, err := newField("test", hosts, []*engine{lax}, compileOracle); err == nil {
		t.Error("a wrong answer of our own passed")
	}
	if noAllocations("test", []query{{allocating{new([]byte)}, "/a"}}) == nil {
		t.Error("an allocation passed")
	}
}

func TestOutputs(t *testing.T) {
	s := suite{engines: engines[:2]}
	for _, c := range curves {
		for _, size := range c.sizes {
			s.cells = append(s.cells,
				&cell{workload: c.point(size), measure: "match", engine: ours, unit: "ns/op", samples: []float64{10, 20, 30, 10, 20, 30}},
				&cell{workload: c.point(size), measure: "match", engine: engines[1], unit: "ns/op", samples: []float64{40, 100, 180, 40, 100, 180}})
		}
	}
	var table, results bytes.Buffer
	var r revision
	if err := errors.Join(s.printTables(&table), s.writeResults(&results), r.read(&results), xml.Unmarshal(s.plot(), new(any))); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(table.String(), "20.00ns   5.00x [4.00, 6.00]") || len(r.names) != len(s.cells) || r.cells[r.names[1]].samples[2] != 180 {
		t.Errorf("table:\n%s\nread back: %v", &table, r.cells[r.names[1]])
	}
}

func TestCorpusFolder(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(dir, "robots"), 0o777),
		os.WriteFile(filepath.Join(dir, "robots", "h.txt"), []byte("User-agent: *\nDisallow: /%61"), 0o666),
		os.WriteFile(filepath.Join(dir, "urls.txt"), []byte("\uFEFFhttps://H/a\r\n\r\nhttps://h?b\rhttps://h/c"), 0o666)); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := measure(t.Context(), []string{"-corpus", dir, "-suites=hosts,million", "-hosts=300", "-rounds=1", "-time=1ms"}, &out); err != nil || !strings.Contains(out.String(), "wrong on 1 of 3 paths") || !strings.Contains(out.String(), "DecideEach") {
		t.Errorf("got %v:\n%s", err, &out)
	}
}

func TestJudgeSweep(t *testing.T) {
	sweep := func(times ...float64) (cells []*cell) {
		for _, ns := range times {
			cells = append(cells, &cell{samples: slices.Repeat([]float64{ns}, 8)})
		}
		return cells
	}
	if err := judgeSweep(io.Discard, sweep(1, 19, 10, 100)); err != nil {
		t.Error(err)
	}
	if err := judgeSweep(io.Discard, sweep(1, 21, 10, 100)); !errors.Is(err, errSlower) {
		t.Errorf("a peak passed: %v", err)
	}
}
