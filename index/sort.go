package index

import (
	"bufio"
	"bytes"
	"container/heap"
	"io"
	"slices"
	"sync"

	"github.com/robotsvm/robotsvm/internal/whole"
)

// A sorter puts any number of entries in order, in bounded memory. Each worker fills
// a run, which is sorted and set aside on disk when it is full. Then all are merged.
type sorter struct {
	dir string // for the scratch file

	mu      sync.Mutex
	scratch whole.Scratch // made when first needed
	end     int64
	runs    []*io.SectionReader
}

// A run is entries in memory.
type run struct {
	data   []byte
	starts []int
}

// An entry is the sizes of a key and of a value, in 4 bytes each, and then both.
type entry []byte

const entryHeader = 8

func (e entry) keyEnd() int   { return entryHeader + int(be.Uint32(e)) }
func (e entry) size() int     { return e.keyEnd() + int(be.Uint32(e[4:])) }
func (e entry) key() []byte   { return e[entryHeader:e.keyEnd()] }
func (e entry) value() []byte { return e[e.keyEnd():e.size()] }

func (r *run) add(key, value []byte) {
	r.starts = append(r.starts, len(r.data))
	r.data = be.AppendUint32(be.AppendUint32(r.data, uint32(len(key))), uint32(len(value)))
	r.data = append(append(r.data, key...), value...)
}

// spill sorts r and moves it to disk.
func (s *sorter) spill(r *run) error {
	if len(r.data) == 0 {
		return nil
	}
	slices.SortFunc(r.starts, func(a, b int) int { return bytes.Compare(entry(r.data[a:]).key(), entry(r.data[b:]).key()) })
	at, err := s.reserve(int64(len(r.data)))
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(io.NewOffsetWriter(s.scratch, at), 256<<10)
	for _, start := range r.starts {
		e := entry(r.data[start:])
		w.Write(e[:e.size()])
	}
	r.data, r.starts = r.data[:0], r.starts[:0]
	return w.Flush()
}

// reserve returns where on disk a run of n bytes goes.
func (s *sorter) reserve(n int64) (at int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.scratch.File == nil {
		if s.scratch, err = whole.NewScratch(s.dir); err != nil {
			return 0, err
		}
	}
	at, s.end = s.end, s.end+n
	s.runs = append(s.runs, io.NewSectionReader(s.scratch, at, n))
	return at, nil
}

func (s *sorter) close() {
	if s.scratch.File != nil {
		s.scratch.Close()
	}
}

// merge calls f for the entries of all runs in order, and for one of those with equal keys.
func (s *sorter) merge(f func(key, value []byte) error) error {
	var heads heads
	for _, r := range s.runs {
		h := &head{in: bufio.NewReaderSize(r, min(max(sortMemory/len(s.runs), 8<<10), 64<<10))}
		if err := h.advance(); err != nil {
			return err
		}
		heads = append(heads, h)
	}
	heap.Init(&heads)
	for last := []byte(nil); len(heads) > 0; {
		h := heads[0]
		if !bytes.Equal(h.key(), last) {
			if err := f(h.key(), h.value()); err != nil {
				return err
			}
			last = append(last[:0], h.key()...)
		}
		switch err := h.advance(); err {
		case nil:
			heap.Fix(&heads, 0)
		case io.EOF:
			heap.Pop(&heads)
		default:
			return err
		}
	}
	return nil
}

// A head is the next entry of a run on disk.
type head struct {
	entry
	in *bufio.Reader
}

func (h *head) advance() error {
	header, err := h.in.Peek(entryHeader)
	if err != nil {
		return err
	}
	if cap(h.entry) > 64<<10 { // or each of thousands of runs would keep room for its largest body
		h.entry = nil
	}
	size := entry(header).size()
	h.entry = slices.Grow(h.entry[:0], size)[:size]
	_, err = io.ReadFull(h.in, h.entry)
	return err
}

// heads is a heap.Interface.
type heads []*head

func (h heads) Len() int           { return len(h) }
func (h heads) Less(i, j int) bool { return bytes.Compare(h[i].key(), h[j].key()) < 0 }
func (h heads) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *heads) Push(x any)        { *h = append(*h, x.(*head)) }
func (h *heads) Pop() (last any)   { *h, last = (*h)[:len(*h)-1], (*h)[len(*h)-1]; return last }
