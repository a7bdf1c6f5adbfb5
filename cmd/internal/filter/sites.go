package filter

import (
	"hash/maphash"
	"runtime"
	"sync/atomic"
)

// A siteTable finds sites by their prefixes, for any number of readers beside one writer.
// A reader may miss a site that is being moved, and never gets a wrong one.
//
// A general map would do, but its look-up is one call with three cache misses in a row.
// Here that is two, in steps that findAll overlaps among rows.
type siteTable struct {
	seed  maphash.Seed
	slots atomic.Pointer[slots]
	count int
}

// slots are a power of two in number and at most half full. A site is in the first free
// one from its hash on.
type slots []atomic.Pointer[site]

func (s slots) at(place uint64) *atomic.Pointer[site] { return &s[place&uint64(len(s)-1)] }

func newSiteTable() *siteTable {
	t := &siteTable{seed: maphash.MakeSeed()}
	t.slots.Store(new(make(slots, 1<<12)))
	return t
}

func (t *siteTable) hash(prefix string) uint64 { return maphash.String(t.seed, prefix) }

func (t *siteTable) find(prefix string, hash uint64) *site {
	for place, all := hash, *t.slots.Load(); ; place++ {
		if s := all.at(place).Load(); s == nil || s.hash == hash && s.prefix == prefix {
			return s
		}
	}
}

// findAll sets the hash of each target, and its site or nil.
func (t *siteTable) findAll(targets []target) {
	all := *t.slots.Load()
	for i := range targets {
		targets[i].hash = t.hash(targets[i].prefix)
	}
	for i := range targets {
		targets[i].site = all.at(targets[i].hash).Load()
	}
	var sum uint64
	for i := range targets {
		if s := targets[i].site; s != nil {
			sum += s.hash + uint64(s.short[len(s.short)-1])
		}
	}
	runtime.KeepAlive(sum)
	for i := range targets {
		targets[i].site = t.find(targets[i].prefix, targets[i].hash)
	}
}

func (t *siteTable) add(s *site) {
	all := *t.slots.Load()
	if t.count++; 2*t.count > len(all) {
		more := make(slots, 2*len(all))
		for i := range all {
			if old := all[i].Load(); old != nil {
				more.put(old)
			}
		}
		t.slots.Store(&more)
		all = more
	}
	all.put(s)
}

func (s slots) put(added *site) {
	place := added.hash
	for s.at(place).Load() != nil {
		place++
	}
	s.at(place).Store(added)
}

// remove takes out s, and puts in again the sites behind it, which a gap would hide.
func (t *siteTable) remove(s *site) {
	all, place := *t.slots.Load(), s.hash
	for all.at(place).Load() != s {
		place++
	}
	all.at(place).Store(nil)
	for place++; all.at(place).Load() != nil; place++ {
		all.put(all.at(place).Swap(nil))
	}
	t.count--
}
