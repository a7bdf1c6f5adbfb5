package main

import (
	"fmt"
	"path/filepath"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// suites maps each name that -suites takes to the function that adds its cells.
var suites = map[string]func(*suite, *options) error{
	"hosts":    addHosts,
	"recent":   addRecent,
	"million":  addMillion,
	"extremes": addExtremes,
	"scaling":  addScaling,
	"hostile":  addHostile,
}

// addHosts measures many hosts together: the corpus folders, or generated ones.
func addHosts(s *suite, o *options) error {
	if len(o.corpora) == 0 {
		return addHostSet(s, "generated", workload.Typical(o.seed, 600))
	}
	for _, dir := range o.corpora {
		hosts, err := o.load(dir)
		if err != nil {
			return err
		}
		if err := addHostSet(s, filepath.Base(dir), hosts); err != nil {
			return err
		}
	}
	return nil
}

// load returns the chosen half of a corpus, or all.
func (o *options) load(dir string) ([]corpus.Host, error) {
	hosts, err := corpus.Load(dir)
	if o.half != 0 {
		hosts = everyOther(hosts, o.half-1)
	}
	return hosts, err
}

// addRecent measures files that are mostly for other crawlers.
func addRecent(s *suite, o *options) error {
	_, err := addWhole(s, "recent", workload.Recent(o.seed, 600), compileOracle)
	return err
}

func everyOther(hosts []corpus.Host, first int) (half []corpus.Host) {
	for i := first; i < len(hosts); i += 2 {
		half = append(half, hosts[i])
	}
	return half
}

func addHostSet(s *suite, name string, hosts []corpus.Host) error {
	f, err := addWhole(s, name, hosts, compileOracle)
	if err != nil {
		return err
	}
	s.addPerHost(f)
	return s.addVariants(f)
}

// addWhole measures matching, compiling and memory.
func addWhole(s *suite, name string, hosts []corpus.Host, ref reference) (*field, error) {
	f, err := newField(name, hosts, s.engines, ref)
	if err != nil {
		return nil, err
	}
	err = s.addMatch(f)
	s.addCompile(f)
	s.addRetained(f)
	return f, err
}

// The oracle is too slow for the verdicts of the next two suites. Their files have
// no escapes, so the linear scan is right.

// addExtremes measures files like the largest real ones.
func addExtremes(s *suite, o *options) error {
	if _, err := addWhole(s, "30000-plain", []corpus.Host{workload.Large(o.seed, 30000, workload.Plain)}, compileLinear); err != nil {
		return err
	}
	_, err := addWhole(s, "2000-wildcard", []corpus.Host{workload.Large(o.seed, 2000, workload.Wildcard)}, compileLinear)
	return err
}

// A curve is a series of workloads that differ in one size.
type curve struct {
	name, title, axis string
	sizes             []int
	host              func(seed uint64, size int, mix workload.Mix) corpus.Host
	mix               workload.Mix
}

var (
	ruleCounts  = []int{10, 100, 1000, 10000, 100000}
	pathLengths = []int{16, 128, 1024, 8192, 65536}

	curves = []curve{
		{"plain-rules", "Plain rules", "rules", ruleCounts, workload.Scaled, workload.Plain},
		{"wildcard-rules", "Wildcard rules", "rules", ruleCounts, workload.Scaled, workload.Wildcard},
		{"plain-path", "100 plain rules", "path bytes", pathLengths, workload.LongPaths, workload.Plain},
		{"wildcard-path", "100 wildcard rules", "path bytes", pathLengths, workload.LongPaths, workload.Wildcard},
	}
)

func (c curve) point(size int) string { return fmt.Sprint(c.name, ":", size) }

func addScaling(s *suite, o *options) error {
	for _, c := range curves {
		for _, size := range c.sizes {
			host := c.host(o.seed, size, c.mix)
			f, err := newField(c.point(size), []corpus.Host{host}, []*engine{ours}, compileLinear)
			if err != nil {
				return err
			}
			if err := s.addMatch(f); err != nil {
				return err
			}
			// The others get as many of the same paths as they can do in about a second.
			host.URLs = host.URLs[:max(4, min(len(host.URLs), 1<<26/len(host.Robots)/(len(host.URLs[0])/64+1)))]
			if f, err = newField(f.name, []corpus.Host{host}, s.engines, compileLinear); err != nil {
				return err
			}
			f.engines = f.engines[1:]
			if err := s.addMatch(f); err != nil {
				return err
			}
		}
	}
	return nil
}

// never is the reference for hostile cases, which are built to be disallowed.
type never struct{}

func (never) Allowed(string) bool { return false }

func compileNever([]byte) (matcher, error) { return never{}, nil }

// addHostile measures each hostile shape: small for all engines, and at the size
// of the stated bound for ours. Then it adds the sweeps.
func addHostile(s *suite, o *options) error {
	for _, shape := range workload.Hostile {
		for _, size := range []struct {
			name       string
			file, path int
			engines    []*engine
		}{{"small", 8 << 10, 512, s.engines}, {"large", 500 << 10, 8 << 10, []*engine{ours}}} {
			c := shape.Build(size.file, size.path)
			host := corpus.Host{Robots: c.Robots, URLs: []string{"https://example.com" + c.Path}}
			f, err := newField(shape.Name+":"+size.name, []corpus.Host{host}, size.engines, compileNever)
			if err != nil {
				return err
			}
			if line := f.sites[0].matchers[ours].(*robotsvm.Rules).Decide(c.Path).Line; line != c.Line {
				return fmt.Errorf("%s: line %d won, not line %d", f.name, line, c.Line)
			}
			if err := s.addMatch(f); err != nil {
				return err
			}
			if size.name == "large" {
				s.addCompile(f)
			}
		}
	}
	return addSweeps(s, o)
}
