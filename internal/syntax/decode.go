package syntax

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robotsvm/robotsvm/internal/word"
)

// A Decoder turns a file's bytes into the text that a Scanner reads. The zero
// Decoder is ready for use.
type Decoder struct {
	bom transform.Transformer
	buf []byte
}

// Decode returns the text of body, which it does not retain.
func Decode(body []byte, d Dialect) string {
	return new(Decoder).Decode(body, d)
}

// Decode returns the text of body. The text lives in the Decoder's buffer: it
// and its substrings are valid only until the next call.
func (dec *Decoder) Decode(body []byte, d Dialect) string {
	if d == Google {
		const bom = "\xEF\xBB\xBF"
		n := 0
		for n < len(bom) && n < len(body) && body[n] == bom[n] {
			n++
		}
		dec.buf = append(dec.buf[:0], body[n:]...)
	} else {
		if dec.bom == nil {
			dec.bom = unicode.BOMOverride(transform.Nop)
		}
		// There is no error to handle: broken UTF-16 becomes U+FFFD.
		dec.buf, _, _ = transform.Append(dec.bom, dec.buf[:0], body)
	}
	return word.String(dec.buf)
}
