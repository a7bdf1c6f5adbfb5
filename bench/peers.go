package main

// This file measures engines that run in other processes. Whatever one of them does wrong
// takes it out of that workload or that measure alone.

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/bench/peer"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// startPeer adds the engine that a command line starts. Its words are parted by spaces,
// and may stand in double quotes.
func (s *suite) startPeer(ctx context.Context, commandLine string, limit time.Duration) error {
	r := csv.NewReader(strings.NewReader(strings.TrimSpace(commandLine)))
	r.Comma, r.TrimLeadingSpace = ' ', true
	words, err := r.Read()
	if err != nil {
		return fmt.Errorf("-exec %q: %w", commandLine, err)
	}
	p, err := peer.Start(ctx, words...)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(s.engines, func(e *engine) bool { return e.name == p.Name }) {
		p.Close()
		return fmt.Errorf("%s: another engine is named %s", commandLine, p.Name)
	}
	p.Limit = limit
	s.engines = append(s.engines, &engine{name: p.Name, process: p})
	return nil
}

// admit returns the hosts that e reads. If it fails, or refuses more than a tenth of
// them, it is e that is left out.
func (f *field) admit(e *engine, hosts []corpus.Host) (read []corpus.Host) {
	for i, h := range hosts {
		_, path := corpus.Split(h.URLs[0])
		_, err := e.process.Allowed(h.Robots, workload.Agent, path)
		if err == nil {
			read = append(read, h)
		} else if refused := i + 1 - len(read); !errors.Is(err, peer.ErrRefused) || refused > len(hosts)/10 {
			f.faults = append(f.faults, fmt.Errorf("%s: %s: %w", strings.TrimSpace(f.name+" "+h.Name), e.name, err))
			return hosts
		}
	}
	f.peers, f.refused[e] = append(f.peers, e), len(hosts)-len(read)
	return read
}

// job returns the questions with their right answers. To match, they are all paths in the
// order of stream; to read, the first path of each site.
func (f *field) job(loop peer.Loop) (job peer.Job, want []bool) {
	job.Loop = loop
	for i, s := range f.sites {
		job.Files = append(job.Files, peer.File{Token: workload.Agent, Robots: s.Robots})
		for j, path := range s.paths {
			if j == 0 || loop == peer.Match {
				job.Questions, want = append(job.Questions, peer.Question{File: i, Path: path}), append(want, s.want[j])
			}
		}
	}
	if loop == peer.Match {
		shuffle(job.Questions)
		shuffle(want)
	}
	return job, want
}

// addPeerMatch adds the shuffled stream of whole URLs, which is what the protocol
// has, for each peer and for ours.
func (s *suite) addPeerMatch(f *field) {
	if len(f.peers) == 0 {
		return
	}
	job, _ := f.job(peer.Match)
	stream := make([]query, len(job.Questions))
	for i, q := range job.Questions {
		stream[i] = query{f.sites[q.File].matchers[ours], peer.Origin + q.Path}
	}
	s.addTimed(f.name, "match-url", ours, len(stream), func() { ask(stream) })
	s.addPeers(f, "match-url", peer.Match)
}

// addPeers checks each peer's answers, and adds a cell in which it must repeat them.
func (s *suite) addPeers(f *field, measure string, loop peer.Loop) {
	for _, e := range f.peers {
		job, want := f.job(loop)
		c := &cell{workload: f.name, measure: measure, engine: e, unit: "ns/op"}
		s.cells = append(s.cells, c)
		var checked []bool
		checked, _, c.err = e.process.Run(job, 0)
		for i, allowed := range checked {
			if loop == peer.Match && allowed != want[i] {
				f.wrong[e]++
			}
		}
		c.sample = func() float64 {
			runtime.GC() // or it would run beside the peer
			return timeLaps(s.slice, func(laps int) time.Duration {
				allowed, took, err := e.process.Run(job, laps)
				if err == nil && !slices.Equal(allowed, checked) {
					err = errors.New("changed its answers")
				} else if err == nil && took == 0 && laps >= 1e6 { // or laps would rise for ever
					err = fmt.Errorf("%w: its clock stands still", peer.ErrRubbish)
				}
				if c.err = err; err != nil {
					return time.Hour // which ends the sample
				}
				return took
			}) / float64(len(checked))
		}
	}
}
