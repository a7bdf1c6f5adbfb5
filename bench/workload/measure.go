package workload

import (
	"os"
	"runtime"
	"testing"

	"github.com/robotsvm/robotsvm/bench/corpus"
)

// Hosts returns the real crawl if the reference data is there, and otherwise
// generated hosts.
func Hosts(tb testing.TB) []corpus.Host {
	if os.Getenv(corpus.Env) == "" {
		return Typical(1, 600)
	}
	hosts, err := corpus.Load(corpus.Path(tb, "corpus/crawl"))
	if err != nil {
		tb.Fatal(err)
	}
	return hosts
}

// LiveHeap returns the bytes of heap that are in use.
func LiveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
