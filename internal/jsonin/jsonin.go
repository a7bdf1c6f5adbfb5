// Package jsonin reads JSON input strictly, and names the field in every error.
// Unlike encoding/json it does not fold the case of keys, accept repeated ones,
// or replace invalid Unicode.
package jsonin

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// An Error is a fault in the input.
type Error struct {
	Field   string // such as groups[0].allow; empty for the input as a whole
	Problem string
}

func (e *Error) Error() string {
	if e.Field == "" {
		return "the input " + e.Problem
	}
	return fmt.Sprintf("field %.80q %s", e.Field, e.Problem)
}

// A Value reads the JSON value of the named field.
type Value func(d *jsontext.Decoder, field string) error

// Read reads data, which must be one JSON value, with v. The error is an *Error.
func Read(data []byte, v Value) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)) // Object names them
	if err := v(d, ""); err != nil {
		return err
	}
	if _, err := d.ReadToken(); err != io.EOF {
		return &Error{"", "goes on after its JSON value"}
	}
	return nil
}

// String reads a string into s.
func String(s *string) Value {
	return func(d *jsontext.Decoder, field string) error {
		token, err := expect(d, field, '"')
		*s = token.String()
		return err
	}
}

// Numeral reads a string, or a number as it is written, into s.
func Numeral(s *string) Value {
	return func(d *jsontext.Decoder, field string) error {
		kind := jsontext.Kind('0')
		if d.PeekKind() == '"' {
			kind = '"'
		}
		token, err := expect(d, field, kind)
		*s = token.String()
		return err
	}
}

// Strings reads an array of strings, or one alone, into list.
func Strings(list *[]string) Value {
	return func(d *jsontext.Decoder, field string) error {
		if d.PeekKind() != '"' {
			return Array(list, String)(d, field)
		}
		*list = []string{""}
		return String(&(*list)[0])(d, field)
	}
}

// Array reads an array into list, each element with the Value that element returns for it.
func Array[T any](list *[]T, element func(*T) Value) Value {
	return func(d *jsontext.Decoder, field string) error {
		if _, err := expect(d, field, '['); err != nil {
			return err
		}
		for d.PeekKind() != ']' {
			var item T
			if err := element(&item)(d, fmt.Sprintf("%s[%d]", field, len(*list))); err != nil {
				return err
			}
			*list = append(*list, item)
		}
		_, err := expect(d, field, ']')
		return err
	}
}

// Object reads an object that has only the given members, and all the required ones.
func Object(members map[string]Value, required ...string) Value {
	return func(d *jsontext.Decoder, field string) error {
		if _, err := expect(d, field, '{'); err != nil {
			return err
		}
		prefix := strings.TrimPrefix(field+".", ".")
		var seen []string
		for d.PeekKind() != '}' {
			token, err := expect(d, field, '"')
			if err != nil {
				return err
			}
			name := token.String()
			if members[name] == nil {
				return &Error{prefix + name, "is unknown; the fields are " + strings.Join(slices.Sorted(maps.Keys(members)), ", ")}
			}
			if slices.Contains(seen, name) {
				return &Error{prefix + name, "is repeated"}
			}
			seen = append(seen, name)
			if err := members[name](d, prefix+name); err != nil {
				return err
			}
		}
		for _, name := range required {
			if !slices.Contains(seen, name) {
				return &Error{prefix + name, "is missing"}
			}
		}
		_, err := expect(d, field, '}')
		return err
	}
}

var kindNames = map[jsontext.Kind]string{
	'n': "null", 't': "a boolean", 'f': "a boolean", '"': "a string", '0': "a number", '{': "an object", '[': "an array",
}

func expect(d *jsontext.Decoder, field string, kind jsontext.Kind) (jsontext.Token, error) {
	token, err := d.ReadToken()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return token, &Error{field, fmt.Sprintf("is not valid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err)}
	}
	if err != nil {
		return token, &Error{field, "is empty"}
	}
	if token.Kind() != kind {
		return token, &Error{field, fmt.Sprintf("must be %s, not %s", kindNames[kind], kindNames[token.Kind()])}
	}
	return token, nil
}
