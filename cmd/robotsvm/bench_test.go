package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/workload"
	"github.com/robotsvm/robotsvm/checker"
	"github.com/robotsvm/robotsvm/strict"
)

// BenchmarkCommands runs each command, in this process, on a small and a large input.
func BenchmarkCommands(b *testing.B) {
	dir := b.TempDir()
	write := func(name string, data []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			b.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	var urls []string
	for _, h := range workload.Hosts(b) {
		write(h.Name+".txt", h.Robots)
		urls = append(urls, h.URLs...)
	}
	const many = 1_000_000
	var list, rows, table bytes.Buffer
	for random := rand.New(rand.NewPCG(1, 2)); list.Len() < many*60; {
		url := urls[random.IntN(len(urls))]
		fmt.Fprintln(&list, url)
		fmt.Fprintf(&rows, `{"id":%d,"url":%q,"mime":"text/html"}`+"\n", list.Len(), url)
		fmt.Fprintf(&table, "%d,\"%s\",text/html\n", list.Len(), strings.ReplaceAll(url, `"`, `""`))
	}
	asJSON := func(v any) []byte {
		data, _ := json.Marshal(v)
		return append(data, '\n')
	}
	smallFile, largeFile := workload.Large(2, 15, 0.25).Robots, workload.Large(2, 25_000, 0.25).Robots
	small, large := write("small", smallFile), write("large", largeFile)
	request := func(robots []byte) []byte {
		return asJSON(checker.Request{Robots: string(robots), ProductToken: "a", Path: "/news/a"})
	}
	spec := func(n int) []byte {
		return asJSON(strict.Spec{Groups: []strict.Group{{Agents: []string{"*"}, Disallow: strings.Fields(strings.Repeat("/a/*/path ", n))}}})
	}
	edited := func(robots []byte) []byte {
		return bytes.Replace(robots, []byte("Disallow: /"), []byte("Allow: /*"), 1)
	}
	const raised = " --max-lines 99999 --max-document 9999999 --max-field 999999 "

	for _, c := range []struct {
		name, args string
		stdin      []byte
	}{
		{"check/small", "check --agent a " + small + " /a", nil},
		{"check/large", "check --agent a " + large + " /a", nil},
		{"check/stream", "check --agent a " + small, list.Bytes()},
		{"check/stream-json", "check --json --agent a " + small, list.Bytes()},
		{"strict/small", "check --strict --agent a " + small + " /a", nil},
		{"strict/large", "check --strict --agent a" + raised + large + " /a", nil},
		{"diff/small", "diff - " + small, edited(smallFile)},
		{"diff/large", "diff - " + large, edited(largeFile)},
		{"dump/small", "dump --agent a " + small, nil},
		{"dump/large", "dump --agent a " + large, nil},
		{"eval/small", "eval", request(smallFile)},
		{"eval/large", "eval", request(largeFile)},
		{"eval/stream", "eval --lines", bytes.Repeat(request(smallFile), 10_000)},
		{"generate/small", "generate", spec(15)},
		{"generate/large", "generate", spec(25_000)},
		{"generate/large-strict", "generate" + raised, spec(25_000)},
		{"lint/small", "lint " + small, nil},
		{"lint/large", "lint " + large, nil},
		{"lint/large-fix", "lint --fix " + large, nil},
		{"filter/small", "filter --agent ExampleBot --robots " + dir, []byte(urls[0])},
		{"filter/stream", "filter --agent ExampleBot --robots " + dir, list.Bytes()},
		{"filter/stream-json", "filter --agent ExampleBot --field url --robots " + dir, rows.Bytes()},
		{"filter/stream-csv", "filter --agent ExampleBot --format csv --field 2 --robots " + dir, table.Bytes()},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if status, stderr := runWith(bytes.NewReader(c.stdin), io.Discard, strings.Fields(c.args)...); status == exitError {
					b.Fatal(stderr)
				}
			}
			if n := bytes.Count(c.stdin, []byte("\n")); strings.Contains(c.name, "stream") {
				b.ReportMetric(float64(n*b.N)/b.Elapsed().Seconds(), "rows/s")
			}
		})
	}
}
