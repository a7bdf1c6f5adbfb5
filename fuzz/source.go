package fuzz

import (
	"hash/fnv"
	"math/rand/v2"
	"strings"
)

// A source makes choices: the first from the fuzzer's bytes, so that coverage can
// steer them, and the rest from a generator that those bytes seed.
type source struct {
	data []byte
	rest *rand.Rand
}

func newSource(data []byte) *source {
	h := fnv.New64()
	h.Write(data)
	return &source{data, rand.New(rand.NewPCG(h.Sum64(), 1))}
}

// below returns a number from 0 to n-1.
func (s *source) below(n int) int {
	if len(s.data) == 0 || n > 256 {
		return s.rest.IntN(n)
	}
	c := int(s.data[0])
	s.data = s.data[1:]
	return c % n
}

func (s *source) oneIn(n int) bool { return s.below(n) == n-1 }

func pick[T any](s *source, choices ...T) T { return choices[s.below(len(choices))] }

// text returns up to n of the pieces.
func (s *source) text(n int, pieces []string) string {
	var text strings.Builder
	for range s.below(n + 1) {
		text.WriteString(pick(s, pieces...))
	}
	return text.String()
}
