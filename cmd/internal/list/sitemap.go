package list

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/robotsvm/robotsvm/internal/lines"
)

// A sitemap reads the loc of each url in a urlset, whatever their prefixes.
type sitemap struct {
	decoder *xml.Decoder
	in      *io.LimitedReader // bounds what the decoder holds at once
	depth   int
	line    int64 // of the last batch's end
	err     error // that follows the last batch
}

func newSitemap(in io.Reader) *sitemap {
	s := &sitemap{in: &io.LimitedReader{R: lines.Decode(in)}}
	s.decoder = xml.NewDecoder(s.in)
	s.decoder.Strict = false // many sites leave & as it is
	s.decoder.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") { // which is decoded already
			return in, nil
		}
		return charset.NewReaderLabel(label, in)
	}
	return s
}

func (s *sitemap) fill(b *Batch) error {
	for s.err == nil && len(b.data) < batchSize && len(b.rows) < batchRows {
		s.err = s.next(b)
	}
	if s.line += b.lines; len(b.rows) > 0 {
		return nil
	}
	return s.err
}

// next reads a token or, if that opens a url, all of that.
func (s *sitemap) next(b *Batch) error {
	s.in.N = maxRow
	token, err := s.decoder.Token()
	if _, ok := token.(xml.EndElement); ok {
		s.depth--
	}
	start, ok := token.(xml.StartElement)
	switch name := strings.ToLower(start.Name.Local); {
	case !ok:
	case name == "sitemapindex":
		return errors.New("it is a sitemap index, and robotsvm fetches nothing: download the sitemaps that it lists, and give those")
	case s.depth == 0 && name != "urlset":
		return fmt.Errorf("it is no sitemap: its root is <%.40s>, not <urlset>; see --format", start.Name.Local)
	case name == "url":
		err = s.readURL(b, start)
	default:
		s.depth++
	}
	if s.in.N == 0 {
		return fmt.Errorf("an element is longer than %d bytes", maxRow)
	}
	return err
}

func (s *sitemap) readURL(b *Batch, start xml.StartElement) error {
	line, _ := s.decoder.InputPos()
	b.lines = int64(line) - s.line
	var url struct {
		Locs []struct {
			XMLName xml.Name
			Text    []byte `xml:",chardata"`
		} `xml:"loc"`
	}
	if err := s.decoder.DecodeElement(&url, &start); err != nil {
		return err
	}
	found := false
	for _, loc := range url.Locs {
		if loc.XMLName.Space == start.Name.Space { // and not an image's
			b.addURL(loc.Text, b.lines, nil)
			found = true
		}
	}
	if !found {
		b.addURL(nil, b.lines, errors.New("a <url> has no <loc>"))
	}
	return nil
}
