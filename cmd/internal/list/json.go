package list

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/robotsvm/robotsvm/internal/word"
)

// jsonRows is the scratch memory for finding the URLs in rows of JSON.
type jsonRows struct {
	urls    []byte // only appended to, while the batch lasts
	name    []byte
	row     bytes.Buffer
	decoder jsontext.Decoder
}

// url returns the URL in a row. Other members need only be JSON: they may repeat,
// or hold broken Unicode.
func (j *jsonRows) url(row, field string) (string, error) {
	j.row.Reset()
	j.row.WriteString(row)
	j.decoder.Reset(&j.row, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if j.decoder.PeekKind() != '{' {
		return "", errors.New("not a JSON object")
	}
	m, err := j.find(field)
	if err != nil {
		return "", err
	}
	if _, err := j.decoder.ReadToken(); err != io.EOF {
		return "", errors.New("the row goes on after its JSON object")
	}
	if m.fault != "" {
		return "", fmt.Errorf("field %q is %s", field, m.fault)
	}
	return strings.TrimSpace(m.url), nil
}

// A member is a URL, or what is wrong with it.
type member struct{ url, fault string }

const missing = "missing"

// find reads the next value, an object. In it a.b is the member of that name or,
// if there is none, the member b of a.
func (j *jsonRows) find(path string) (found member, err error) {
	d, longest := &j.decoder, -1
	found.fault = missing
	d.ReadToken() // the brace that was peeked at
	for d.PeekKind() != '}' {
		quoted, err := d.ReadValue()
		if err != nil {
			return found, err
		}
		j.name, _ = jsontext.AppendUnquote(j.name[:0], quoted)
		m, n := member{fault: missing}, len(j.name)
		switch rest, ok := strings.CutPrefix(path, word.String(j.name)); {
		case ok && rest == "":
			m, err = j.text()
		case ok && rest[0] == '.' && d.PeekKind() == '{':
			m, err = j.find(rest[1:])
		default:
			_, err = d.ReadValue()
		}
		switch {
		case err != nil:
			return found, err
		case m.fault == missing:
		case n == longest:
			found.fault = "repeated"
		case n > longest:
			found, longest = m, n
		}
	}
	_, err = d.ReadToken()
	return found, err
}

func (j *jsonRows) text() (member, error) {
	value, err := j.decoder.ReadValue()
	if err != nil {
		return member{}, err
	}
	start := len(j.urls)
	if j.urls, err = jsontext.AppendUnquote(j.urls, value); err != nil {
		return member{fault: "no valid string"}, nil
	}
	return member{url: word.String(j.urls[start:])}, nil
}
