package syntax

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"
)

// A scratch is the memory for one pass over a file, of which nothing is kept.
type scratch struct {
	Decoder
	records []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Gist returns a digest of all that a Selection reads in body: each record with its
// line, but not comments, text that is no record, or where sitemaps are.
func Gist(body []byte, d Dialect) [sha256.Size]byte {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.records = s.records[:0]
	for r := range Records(s.Decode(body, d), d) {
		switch r.Kind {
		case Malformed:
		case Sitemap: // it still ends a block
			s.records = append(s.records, 0)
		default:
			s.records = append(append(binary.AppendUvarint(s.records, uint64(r.Line)), r.Text...), '\n')
		}
	}
	return sha256.Sum256(s.records)
}
