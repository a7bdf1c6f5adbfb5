package usage

import (
	"strings"
	"unicode"

	"github.com/dunglas/httpsfv"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// A statement is what one record says.
type statement struct {
	path    string // "" for every path
	answers [len(useNames)]Answer
	line    int
	text    string
}

func newStatement(key string, r robotsvm.Record) statement {
	s, list := statement{line: r.Line, text: r.Key + ": " + r.Value}, r.Value
	if syntax.Obeys(syntax.Standard, list) {
		end := strings.IndexFunc(list+" ", unicode.IsSpace)
		s.path, list = list[:end], strings.TrimSpace(list[end:])
	}
	if key == syntax.ContentUsage {
		s.readDictionary(list)
	} else {
		s.readSignals(list)
	}
	return s
}

var (
	draftLabels  = [...]string{Search: "search", AIInput: "ai-input", AITrain: "train-ai"}
	draftAnswers = map[httpsfv.Token]Answer{"y": Yes, "n": No}
)

// readDictionary reads a Structured Fields dictionary (RFC 9651), which states
// nothing if any of it is ill formed.
func (s *statement) readDictionary(list string) {
	dictionary, err := httpsfv.UnmarshalDictionary([]string{list})
	if err != nil {
		return
	}
	for use, label := range draftLabels {
		member, _ := dictionary.Get(label)
		item, _ := member.(httpsfv.Item)
		token, _ := item.Value.(httpsfv.Token)
		s.answers[use] = draftAnswers[token]
	}
}

var signalAnswers = map[string]Answer{"yes": Yes, "no": No}

// readSignals reads pairs such as search=yes. People type these, so letter case,
// spaces and what parts the pairs do not matter, and a bad pair spoils no other.
func (s *statement) readSignals(list string) {
	words := strings.FieldsFunc(strings.ReplaceAll(list, "=", " = "), func(r rune) bool {
		return r == ',' || r == ';' || unicode.IsSpace(r)
	})
	for i := 1; i+1 < len(words); i++ {
		var use Use
		if words[i] == "=" && use.UnmarshalText([]byte(words[i-1])) == nil {
			s.answers[use] = max(s.answers[use], signalAnswers[strings.ToLower(words[i+1])])
		}
	}
}
