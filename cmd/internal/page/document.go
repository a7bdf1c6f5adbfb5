package page

import (
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/internal/syntax"
	"github.com/robotsvm/robotsvm/strict"
)

// A document is a file as the editor holds it.
type document struct {
	Text     string `json:"text,omitempty"`
	Encoding string `json:"encoding,omitempty"` // utf16, or "" for UTF-8
}

const utf16 = "UTF-16"

// bytes returns the file as a crawler would get it.
func (d document) bytes() []byte {
	body := []byte(d.Text)
	if d.Encoding == utf16 {
		body, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(body) // it encodes all of Unicode
	}
	return body
}

// open returns a file for the editor, with the LF line ends of a text field. A browser
// would replace bytes that are not UTF-8, and the page would then test another file.
func open(encoded string) (a answer, err error) {
	body, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil {
		err = syntax.CheckFile(body, syntax.Standard, robotsvm.DefaultMaxSize)
	}
	if err != nil {
		return a, err
	}
	text := syntax.Decode(body, syntax.Standard)
	for number, line := range lines.All(text) {
		if !utf8.ValidString(line) {
			return a, strict.Refusal{{Cause: fmt.Sprintf("line %d of that file is not UTF-8, so the editor would alter it", number), Mend: "save it as UTF-8, and open it again"}}
		}
	}
	if !utf8.Valid(body) {
		a.Encoding = utf16
	} else if strings.HasPrefix(text, "\uFEFF") {
		text = string(body) // only the first of two marks is dropped, and Google trips on the second
	}
	a.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return a, nil
}
