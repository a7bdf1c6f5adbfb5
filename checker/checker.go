// Package checker answers one robots.txt question that is asked in JSON, in the
// exact dialect:
//
//	{"robots": "User-agent: *\nDisallow: /private\n", "productToken": "ExampleBot", "path": "/private/a"}
//	{"allowed":false,"matchedRule":"Disallow: /private"}
package checker

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/jsonin"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// MaxFieldLength is the most characters (code points) that a field may hold.
const MaxFieldLength = 1_000_000

// MaxInputSize is the most bytes of JSON that are read. It has room for three
// full fields with every character written as two \u escapes.
const MaxInputSize = 3*12*MaxFieldLength + 1<<20

// A Request is the question. In JSON it must have exactly these fields.
type Request struct {
	Robots       string `json:"robots"`       // the text of the file
	ProductToken string `json:"productToken"` // letters, '_' and '-'
	Path         string `json:"path"`         // starts with '/'; may have a query
}

// A Result is the answer.
type Result struct {
	Allowed     bool   `json:"allowed"`
	MatchedRule string `json:"matchedRule"` // empty if no rule won
}

// An InputError is a fault in a request. Its Field is the JSON name, or empty if
// the input as a whole is at fault, and its Problem says what is wrong.
type InputError = jsonin.Error

// CheckJSON answers a request in JSON. The error is an *InputError.
func CheckJSON(input []byte) (Result, error) {
	if len(input) > MaxInputSize {
		return Result{}, &InputError{Problem: fmt.Sprintf("is over %d bytes", MaxInputSize)}
	}
	var r Request
	if err := jsonin.Read(input, jsonin.Object(map[string]jsonin.Value{
		"robots": jsonin.String(&r.Robots), "productToken": jsonin.String(&r.ProductToken), "path": jsonin.String(&r.Path),
	}, "robots", "productToken", "path")); err != nil {
		return Result{}, err
	}
	return Check(r)
}

// Check answers a request. The error is an *InputError.
func Check(r Request) (Result, error) {
	for _, f := range [...]struct{ name, value string }{{"robots", r.Robots}, {"productToken", r.ProductToken}, {"path", r.Path}} {
		if !utf8.ValidString(f.value) {
			return Result{}, &InputError{Field: f.name, Problem: "is not valid Unicode"}
		}
		if len(f.value) > MaxFieldLength && utf8.RuneCountInString(f.value) > MaxFieldLength {
			return Result{}, &InputError{Field: f.name, Problem: fmt.Sprintf("is over %d characters", MaxFieldLength)}
		}
	}
	if !syntax.IsStrictToken(r.ProductToken) {
		return Result{}, &InputError{Field: "productToken", Problem: `must be one or more ASCII letters, '_' and '-', such as "ExampleBot"`}
	}
	if !strings.HasPrefix(r.Path, "/") {
		return Result{}, &InputError{Field: "path", Problem: "must start with /"}
	}
	rules, err := robotsvm.Compile([]byte(r.Robots), r.ProductToken, robotsvm.WithDialect(robotsvm.Exact))
	if err != nil {
		return Result{}, err // a full field is within the size limit, and the token is checked
	}
	d := rules.Decide(r.Path)
	return Result{d.Allowed, d.Text}, nil
}
