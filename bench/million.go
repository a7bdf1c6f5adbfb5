package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/workload"
)

// addMillion measures one path on each of so many hosts that no cache holds their rules.
// They take the files of the first corpus in turn, and each is compiled for itself.
func addMillion(s *suite, o *options) error {
	name, hosts := "generated", workload.Typical(o.seed, 600)
	if len(o.corpora) > 0 {
		var err error
		if hosts, err = o.load(o.corpora[0]); err != nil {
			return err
		}
		name = filepath.Base(o.corpora[0])
	}
	f, err := newField(fmt.Sprint(name, ":", o.hosts), hosts, []*engine{ours}, compileOracle)
	if err != nil {
		return err
	}

	random := rand.New(rand.NewPCG(o.seed, 2))
	stream, want := make([]query, o.hosts), make([]bool, o.hosts)
	for host, place := range random.Perm(o.hosts) {
		site := &f.sites[host%len(f.sites)]
		path := random.IntN(len(site.paths))
		rules, _ := robotsvm.Compile(site.Robots, workload.Agent) // the field's check saw no error
		stream[place], want[place] = query{rules, site.paths[path]}, site.want[path]
	}
	for i, q := range stream {
		stream[i].target = strings.Clone(q.target) // in order, as they would be read from a list
		if q.matcher.Allowed(q.target) != want[i] {
			return fmt.Errorf("%s: %s is wrong on %.200q", f.name, ours.name, q.target)
		}
	}
	s.addTimed(f.name, "match", ours, len(stream), func() { ask(stream) })
	return addBatch(s, f.name, stream, want)
}
