package word

import (
	"bytes"
	"testing"
	"unsafe"
)

// FuzzIndex holds Index and its portable twin to a plain loop, with the text at
// every distance from the end of a page, among members of the set.
func FuzzIndex(f *testing.F) {
	f.Add([]byte("\n\r#Disallow: /a/path/of/more/than/thirty-two/bytes # comment\n"))
	f.Add([]byte("#\x00\x00/short"))
	const page = 4096
	memory := make([]byte, 3*page)
	pageEnd := 2*page - int(uintptr(unsafe.Pointer(&memory[0]))%page)
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) < 3 || len(data) > 200 {
			return
		}
		members, text := data[:3], data[3:]
		set, want := NewSet(string(members)), 0
		for want < len(text) && bytes.IndexByte(members, text[want]) < 0 {
			want++
		}
		for start := pageEnd - len(text) - 33; start <= pageEnd; start++ {
			memory[start-1], memory[start+len(text)+start%2] = members[0], members[1]
			copy(memory[start:], text)
			s := unsafe.String(&memory[start], len(text))
			if got, twin := set.Index(s), indexPortable(&set, s); got != want || twin != want {
				t.Fatalf("%q in %q, %d from a page's end: got %d and %d, want %d", members, text, pageEnd-start, got, twin, want)
			}
		}
	})
}
