package vm

import (
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/internal/guarded"
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/normalize"
)

// FuzzGlance holds glance to its portable twin. The input spells rules, each of which may start
// as the one before does; the texts are the rules' own and random ones. Code and text end where
// readable memory does, or the text is followed by zeros.
func FuzzGlance(f *testing.F) {
	addRandomSeeds(f, 600)
	pieces := []string{"a", "b", "/", "abcdefghijklm", "*", "$", "%2F", "\xAF"}
	codePages, textPage := guarded.New(f, 1<<20), guarded.New(f, 256)
	f.Fuzz(func(t *testing.T, data []byte) {
		patterns, last := []string{}, ""
		for c := range slices.Chunk(data[:min(len(data), 600)], 2) {
			last = last[:len(last)*int(c[0]%4)/3] + pieces[c[0]/4%8] + pieces[c[len(c)-1]%8][:c[0]/32%2] + pieces[c[len(c)-1]/8%4]
			patterns = append(patterns, last[:min(len(last), 90)])
		}
		far := strings.Repeat("Allow: /"+strings.Repeat("z", 1<<16)+"\n", len(data)%16/15)
		prog := mustCompile(t, far+"Allow: /"+strings.Join(patterns, "\nDisallow: /"), normalize.Standard)
		p := program.Open(&prog)
		code := program.Code(codePages.AtEnd(string(p.Code), 0))
		places := [][2]int{{int(p.Head.Start), int(p.Head.Loop)}, {int(p.Head.Start), 0}}
		if p.Head.Loop != 0 {
			places = append(places, [2]int{code.Loop(int(p.Head.Loop)).Start(), 0}, [2]int{0, int(p.Head.Loop)})
		}
		for i, text := range append(patterns, string(data[:min(len(data), 80)])) {
			if i%3 > 0 {
				text = strings.NewReplacer("*", "", "$", "", "%2F", "#\xAF").Replace(text)
			}
			text = textPage.AtEnd("/"+text, []int{100, 100, 100, i % 70}[i%4])[1:]
			for _, at := range places {
				got, want := glance(code, at[0], at[1], text, i%2 == 0), glancePortable(code, at[0], at[1], text, i%2 == 0)
				if got != want {
					t.Fatalf("%q at %v in\n%.2000v\ngot %x, want %x", text, at, prog, got, want)
				}
			}
		}
	})
}
