package syntax

import (
	"encoding/binary"
	"slices"
)

// A Roster sorts many crawlers by what a file tells them, in one pass over it, so that
// a Selection is needed only for one of each class. FuzzRoster holds the two together.
type Roster struct {
	dialect Dialect
	places  map[string]int // of names in lower case; Wildcard comes after the tokens
	longest int
	all     [][]int // the one class of most files
}

// NewRoster returns a Roster for tokens that differ in more than letter case.
func NewRoster(tokens []string, d Dialect) *Roster {
	r := &Roster{dialect: d, places: map[string]int{Wildcard: len(tokens)}, longest: len(Wildcard), all: [][]int{nil}}
	for i, token := range tokens {
		r.places[string(appendLower(nil, token))], r.longest = i, max(r.longest, len(token))
		r.all[0] = append(r.all[0], i)
	}
	return r
}

func appendLower(dst []byte, s string) []byte {
	for i := range len(s) {
		dst = append(dst, lower(s[i]))
	}
	return dst
}

// place returns that of the name in a User-agent value.
func (r *Roster) place(value string) (int, bool) {
	var buf [64]byte
	name := Agent(r.dialect, value)
	i, ok := r.places[string(appendLower(buf[:0], name[:min(len(name), r.longest+1)]))]
	return i, ok
}

// Classes returns the places of the tokens, in classes that get the same rules and usage
// records from body. All is in order, and the caller must not change it. Unless sameLines
// is true, the tokens of a class may get those on different lines.
func (r *Roster) Classes(body []byte) (classes [][]int, sameLines bool) {
	if len(r.all[0]) == 1 {
		return r.all, true
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	text := s.Decode(body, r.dialect)
	if !r.namesAny(text) {
		return r.all, true
	}
	told := r.read(text)
	byTold := map[string]int{}
	for i := range r.all[0] {
		parts := told[i]
		if parts == nil {
			parts = told[len(told)-1]
		}
		class, ok := byTold[string(parts)]
		if !ok {
			class, byTold[string(parts)], classes = len(classes), len(classes), append(classes, nil)
		}
		classes[class] = append(classes[class], i)
	}
	return classes, false
}

func (r *Roster) namesAny(text string) bool {
	s := Scanner{text: text, dialect: r.dialect, skipping: true}
	for record := new(Record); s.Scan(record); {
		if record.Kind == UserAgent {
			if i, ok := r.place(record.Value()); ok && i < len(r.all[0]) {
				return true
			}
		}
	}
	return false
}

// A part is the rules of a group or the usage records of a block, with the names that it is for.
type part struct {
	places     []int
	start, end int // in the text
}

// read returns for each name a series of numbers, one for each part that is for it, or
// nil if no group has it. Parts with the same text have the same number.
func (r *Roster) read(text string) [][]byte {
	told, numbers := make([][]byte, len(r.places)), map[string]int{}
	end := func(p *part, isUsage int) {
		if p.end > 0 && p.places != nil {
			n, ok := numbers[text[p.start:p.end]]
			if !ok {
				n, numbers[text[p.start:p.end]] = p.start, p.start
			}
			slices.Sort(p.places)
			for _, i := range slices.Compact(p.places) {
				told[i] = binary.AppendUvarint(told[i], uint64(2*n+isUsage))
			}
		}
		*p = part{places: p.places[:0]}
	}
	var (
		at           Position
		group, block part
	)
	for record := range Records(text, r.dialect) {
		last := at
		if at.Advance(record.Kind); at.Block != last.Block {
			end(&block, 1)
		}
		if at.Group != last.Group {
			end(&group, 0)
		}
		switch {
		case record.Kind == UserAgent:
			if i, ok := r.place(record.Value()); ok {
				group.places, block.places = append(group.places, i), append(block.places, i)
				if told[i] == nil {
					told[i] = []byte{}
				}
			}
		case record.Kind.IsRule():
			group.extend(&record)
		case record.Kind == Other && UsageKey(record.Key()) != "":
			block.extend(&record)
		}
	}
	end(&block, 1)
	end(&group, 0)
	return told
}

func (p *part) extend(r *Record) {
	if p.end == 0 {
		p.start = r.Offset
	}
	p.end = r.Offset + len(r.Text)
}
