package compile

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

// FuzzUsual holds Compile, which skips lines and has assembly store the usual rules, to Parse
// and For, which scan every line. The programs must be the same byte for byte.
func FuzzUsual(f *testing.F) {
	parts := [][]string{
		{"Disallow", "Allow", "disallow", "ALLOW", "Disallow", "allowed", "Sitemap", "User-agent", "Crawl-delay", "#", "", "Content-Signal"},
		{": ", ":", ": ", ":  ", " ", "\x1a "},
		{"/", "/", "/", "*", "", "a", "1"},
		{"", "a", "*", "ab*", "**", "$", "%41", strings.Repeat("a", 50), strings.Repeat("*", 22), strings.Repeat("b", 111)},
		{"", "b", "/", "*", "bcdefg", "!", "\x7f", "\xc3", " c", "\x00", "&"},
		{"", "", "", "$", "*", " ", "  ", "\t", " #c", "$ "},
		{"\n", "\n", "\r\n", "\r", "\n\n", "\r\n\r\n", ""},
	}
	for i := range 300 {
		seed := make([]byte, i)
		rand.NewChaCha8([32]byte{byte(i)}).Read(seed)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		body := []byte("User-agent: *\n")
		body = append(body, strings.Repeat("\n", map[int]int{31: 1<<8 - 4, 47: 1<<8 - 4, 63: 1<<16 - 4}[len(data)%64])...) // line numbers outgrow their bytes
		for i, c := range data[:min(len(data), 700)] {
			choices := parts[i%len(parts)]
			body = append(body, choices[int(c)%len(choices)]...)
		}
		for d := range syntax.Google + 1 {
			fast, _ := Compile(body, d, "a")
			slow, _ := For(syntax.Parse(body, d), "a")
			got, want := *program.Open(&fast), *program.Open(&slow)
			sameRuns := got.Runs.Count() == want.Runs.Count()
			if got.Runs = want.Runs; got != want || !sameRuns {
				t.Fatalf("%v, %.2000q:\ngot %+.2000q\nwant %+.2000q", d, strings.TrimLeft(string(body[14:]), "\n"), got.Code, want.Code)
			}
		}
	})
}

// TestUsualRulesAreStored checks that the assembly does take each usual spelling.
func TestUsualRulesAreStored(t *testing.T) {
	if !canStoreUsual {
		t.Skip("there is no assembly for this build or processor")
	}
	body := []byte("User-agent: *\nDisallow: /a\nallow:/\r\n\r\n# comment\nAllow: *.pdf$  \nSitemap: x\nDISALLOW: /*b*" + strings.Repeat("c", 100))
	b := newBuilder(len(body), syntax.Standard, "a", nil)
	b.keys, b.special = make([]key, 0, 8), make([]key, 0, 8)
	b.reader.Reset(body, &b.selection)
	b.reader.Next(&b.selection)
	if b.addUsual(); len(b.keys) != 1 || len(b.special) != 3 || b.reader.Pos < len(body) {
		t.Errorf("%d and %d keys, up to line %d", len(b.keys), len(b.special), b.reader.Line)
	}
}
