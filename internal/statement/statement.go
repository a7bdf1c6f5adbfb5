// Package statement reads the value of a Content-Signal or Content-Usage record.
package statement

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/dunglas/httpsfv"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

// Uses are the labels of Content-Signal, in the order of package usage.
var Uses = [...]string{"search", "ai-input", "ai-train"}

// An Answer is numbered as in package usage.
type Answer uint8

const (
	unstated Answer = iota
	yes
	no
)

// A Statement is what one record says.
type Statement struct {
	Path    string // "" for every path
	Answers [len(Uses)]Answer
}

// Read returns what a record says. Its key is one that syntax.UsageKey returns.
func Read(key, value string) (s Statement) {
	s.Path, value = cutPath(value)
	if key == syntax.ContentUsage {
		s.readDictionary(value)
	} else {
		s.readSignals(value)
	}
	return s
}

func cutPath(value string) (path, list string) {
	if !syntax.Obeys(syntax.Standard, value) {
		return "", value
	}
	end := strings.IndexFunc(value+" ", unicode.IsSpace)
	return value[:end], strings.TrimSpace(value[end:])
}

var (
	draftLabels  = [len(Uses)]string{"search", "ai-input", "train-ai"}
	draftAnswers = map[httpsfv.Token]Answer{"y": yes, "n": no}
)

// readDictionary reads a Structured Fields dictionary (RFC 9651), which states
// nothing if any of it is ill formed.
func (s *Statement) readDictionary(list string) {
	dictionary, err := httpsfv.UnmarshalDictionary([]string{list})
	if err != nil {
		return
	}
	for use, label := range draftLabels {
		member, _ := dictionary.Get(label)
		item, _ := member.(httpsfv.Item)
		token, _ := item.Value.(httpsfv.Token)
		s.Answers[use] = draftAnswers[token]
	}
}

var signalAnswers = map[string]Answer{"yes": yes, "no": no}

// readSignals reads pairs such as search=yes. People type these, so letter case,
// spaces and what parts the pairs do not matter, and a bad pair spoils no other.
func (s *Statement) readSignals(list string) {
	for label, answer := range pairs(list) {
		if use := slices.Index(Uses[:], label); use >= 0 {
			s.Answers[use] = max(s.Answers[use], signalAnswers[answer])
		}
	}
}

// pairs yields the words on both sides of each '=', in lower case.
func pairs(list string) iter.Seq2[string, string] {
	words := strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(list), "=", " = "), func(r rune) bool {
		return r == ',' || r == ';' || unicode.IsSpace(r)
	})
	return func(yield func(label, answer string) bool) {
		for i := 1; i+1 < len(words); i++ {
			if words[i] == "=" && !yield(words[i-1], words[i+1]) {
				return
			}
		}
	}
}
