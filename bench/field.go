package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// A field is a workload made ready for timing: compiled by every engine, with
// all answers checked. A host that any engine refuses is left out for all.
type field struct {
	name    string
	engines []*engine // ours first
	peers   []*engine // those in other processes
	faults  []error   // of the peers that are left out
	sites   []site

	refused, wrong map[*engine]int
	paths          int
}

type site struct {
	corpus.Host
	paths    []string
	want     []bool
	matchers map[*engine]matcher
}

// A reference gives the right verdicts for a host's paths.
type reference func(robots []byte) (matcher, error)

func newField(name string, hosts []corpus.Host, chosen []*engine, ref reference) (*field, error) {
	f := &field{name: name, refused: map[*engine]int{}, wrong: map[*engine]int{}}
	for _, e := range chosen {
		if e.process != nil {
			hosts = f.admit(e, hosts)
		} else if !slices.ContainsFunc(hosts, func(h corpus.Host) bool { return e.maxFile != 0 && len(h.Robots) > e.maxFile }) {
			f.engines = append(f.engines, e)
		}
	}
	for _, h := range hosts {
		s := site{Host: h, matchers: map[*engine]matcher{}}
		for _, e := range f.engines {
			if _, err := e.compile(h.Robots); err != nil {
				f.refused[e]++
			} else {
				s.matchers[e] = nil
			}
		}
		if len(s.matchers) == len(f.engines) {
			f.sites = append(f.sites, s)
		}
	}
	if len(f.sites) == 0 {
		return nil, fmt.Errorf("%s: there is no host that every engine reads", name)
	}
	for i := range f.sites {
		if err := f.sites[i].prepare(ref); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		f.paths += len(f.sites[i].paths)
	}
	for _, e := range f.engines {
		if err := f.check(e); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return f, nil
}

// prepare cuts the site's URLs down to ready paths, and finds their verdicts.
func (s *site) prepare(ref reference) error {
	right, err := ref(s.Robots)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	for _, url := range s.URLs {
		_, path := corpus.Split(url)
		s.paths = append(s.paths, path)
	}
	for _, path := range s.paths {
		s.want = append(s.want, right.Allowed(path))
	}
	return nil
}

// check compiles every site with e and compares its verdicts with the right ones.
func (f *field) check(e *engine) (err error) {
	for _, s := range f.sites {
		if s.matchers[e], err = e.compile(s.Robots); err != nil {
			return err
		}
	}
	for _, s := range f.sites {
		m := s.matchers[e]
		for i, path := range s.paths {
			if m.Allowed(path) == s.want[i] && (e != ours || m.Allowed(s.URLs[i]) == s.want[i]) {
				continue
			}
			if e.own {
				return fmt.Errorf("%s is wrong on %.200q", e.name, s.URLs[i])
			}
			f.wrong[e]++
		}
	}
	return nil
}

// A query is one step of a stream.
type query struct {
	matcher matcher
	target  string
}

// stream returns all paths of all sites, in an order that is shuffled but the
// same for each engine. The paths stay where they were allocated, so reading one
// is often a cache miss.
func (f *field) stream(e *engine, wholeURLs bool) []query {
	var stream []query
	for _, s := range f.sites {
		targets := s.paths
		if wholeURLs {
			targets = s.URLs
		}
		for _, t := range targets {
			stream = append(stream, query{s.matchers[e], t})
		}
	}
	shuffle(stream)
	return stream
}

// shuffle moves the elements of all slices of one length alike.
func shuffle[T any](s []T) {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// retained returns the bytes of heap that e's matchers keep alive, for each host.
func (f *field) retained(e *engine) float64 {
	kept := make([]matcher, len(f.sites))
	before := workload.LiveHeap()
	for i, s := range f.sites {
		kept[i], _ = e.compile(s.Robots) // check saw no error
	}
	after := workload.LiveHeap()
	runtime.KeepAlive(kept)
	return max(after-before, 1) / float64(len(kept))
}
