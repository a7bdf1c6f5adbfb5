package main

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/fuzz"
	"github.com/robotsvm/robotsvm/fuzz/table"
)

// appendCase leaves out what the protocol cannot ask: a target that is neither a URL nor a path,
// and a token that is not one word.
func appendCase(cases []fuzz.Case, robots, token, target string) []fuzz.Case {
	if !strings.HasPrefix(target, "/") {
		var host string
		if host, target = corpus.Split(target); host == "" {
			return cases
		}
	}
	if !slices.Equal(strings.Fields(token), []string{token}) {
		return cases
	}
	return append(cases, fuzz.NewCase(robots, token, target))
}

func tableCases() (iter.Seq[fuzz.Case], error) {
	rows, err := table.Cases()
	if err != nil {
		return nil, err
	}
	var cases []fuzz.Case
	for _, row := range rows {
		if len(row.Tokens) == 1 {
			cases = appendCase(cases, row.Robots, row.Tokens[0], row.Target)
		}
	}
	reports, err := table.Reported()
	for _, r := range reports {
		cases = appendCase(cases, r.Robots, r.Agent, r.URL)
	}
	return slices.Values(cases), err
}

// googleCases takes the questions of Google's suite. They are judged as all others are, not by Google's verdicts.
func googleCases(suite []table.Expectation) iter.Seq[fuzz.Case] {
	var cases []fuzz.Case
	for _, e := range suite {
		cases = appendCase(cases, string(e.Robots), e.Agent, e.URL)
	}
	return slices.Values(cases)
}

func generatedCases(seed uint64, count int) iter.Seq[fuzz.Case] {
	return func(yield func(fuzz.Case) bool) {
		var key [32]byte
		copy(key[:], fmt.Sprint(seed))
		random, data := rand.NewChaCha8(key), make([]byte, 8)
		for n, first := 0, byte(0); ; first++ {
			random.Read(data)
			data[0] = first // it chooses the sort of file, and each is to have its turn
			for _, c := range fuzz.Cases(data) {
				if n++; n > count || !yield(c) {
					return
				}
			}
		}
	}
}
