package syntax

import (
	"encoding/binary"
	"slices"
)

// A Directory lists the names in a file, and finds what it tells each without
// reading the other groups again.
type Directory struct {
	Names []string // each product token once, as it is first written

	file    File
	shared  []Record         // the usage records above all groups
	groups  []int            // where each starts in the records, and then their end
	groupOf []int            // for each block
	blocks  map[string][]int // for each name in lower case, and for Wildcard
	unnamed string           // a token that is not among Names
}

// NewDirectory reads body, which it does not retain.
func NewDirectory(body []byte, dialect Dialect) *Directory {
	d := &Directory{file: Parse(body, dialect), blocks: map[string][]int{}, unnamed: "ExampleBot"}
	var at Position
	for i := range d.file.records {
		r := &d.file.records[i]
		if at.Advance(r.Kind); at.Group > len(d.groups) {
			d.groups = append(d.groups, i)
		}
		if at.Block > len(d.groupOf) {
			d.groupOf = append(d.groupOf, at.Group-1)
		}
		if r.Kind == UserAgent {
			d.add(Agent(dialect, r.Value()), at.Block-1)
		} else if at.Group == 0 && r.Kind == Other && UsageKey(r.Key()) != "" {
			d.shared = append(d.shared, *r)
		}
	}
	d.groups = append(d.groups, len(d.file.records))
	for d.Has(d.unnamed) {
		d.unnamed += "x"
	}
	return d
}

func (d *Directory) add(name string, block int) {
	if name != Wildcard && !isToken(name) {
		return
	}
	key := string(appendLower(nil, name))
	blocks := d.blocks[key]
	if blocks == nil && name != Wildcard {
		d.Names = append(d.Names, name)
	}
	if blocks == nil || blocks[len(blocks)-1] != block {
		d.blocks[key] = append(blocks, block)
	}
}

// Has reports whether a group has that name, which may be Wildcard.
func (d *Directory) Has(name string) bool { return d.blocks[string(appendLower(nil, name))] != nil }

// Records returns those of the whole file. The caller must not change them.
func (d *Directory) Records() []Record { return d.file.records }

// find returns the blocks that a crawler is selected by, and a token that selects them.
func (d *Directory) find(name string) (blocks []int, token string) {
	if blocks = d.blocks[string(appendLower(nil, name))]; blocks != nil && name != Wildcard {
		return blocks, name
	}
	return d.blocks[Wildcard], d.unnamed
}

// Audience returns a key that names share only if the file tells them the same, on the
// same lines. The name Wildcard stands for a crawler that no group names.
func (d *Directory) Audience(name string) string {
	blocks, token := d.find(name)
	if token == d.unnamed {
		return "" // at no cost, as any number of names may fall back
	}
	var key []byte
	for _, block := range blocks {
		key = binary.AppendUvarint(key, uint64(block))
	}
	return string(key)
}

// An Excerpt is the part of a file that concerns one crawler. It tells Token what the
// whole file does, on the same lines.
type Excerpt struct {
	File  File
	Token string
	Selection
}

// Excerpt returns that for a name, as Audience takes it.
func (d *Directory) Excerpt(name string) *Excerpt {
	blocks, token := d.find(name)
	e := &Excerpt{File: File{d.file.dialect, d.file.text, slices.Clip(d.shared)}, Token: token}
	last := -1
	for _, block := range blocks {
		if group := d.groupOf[block]; group != last {
			records := d.file.records[d.groups[group]:d.groups[group+1]]
			if last = group; len(e.File.records) == 0 {
				e.File.records = slices.Clip(records)
			} else {
				e.File.records = append(e.File.records, records...)
			}
		}
	}
	e.Reset(d.file.dialect, token, nil)
	for i := range e.File.records {
		e.Add(&e.File.records[i])
	}
	return e
}

// Len returns the bytes of its records.
func (e *Excerpt) Len() (n int) {
	for i := range e.File.records {
		n += len(e.File.records[i].Text)
	}
	return n
}

// Value returns that of one of its Rules.
func (e *Excerpt) Value(r Rule) string { return e.File.text[r.Pattern:r.End] }
