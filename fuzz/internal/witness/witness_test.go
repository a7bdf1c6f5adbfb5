package witness

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestShrink(t *testing.T) {
	text := []byte(strings.Repeat(".", 5000) + "a" + strings.Repeat(".", 777) + "b.")
	fails := func(b []byte) bool { return bytes.Contains(b, []byte("a")) && bytes.Contains(b, []byte("b")) }
	if got := Shrink(text, time.Now().Add(time.Hour), fails); string(got) != "ab" {
		t.Errorf("got %q", got)
	}
	if got := Shrink(text, time.Time{}, fails); len(got) != len(text) {
		t.Error("it went on past its deadline")
	}
}

func TestLines(t *testing.T) {
	want := []string{"a\r", "b\r\n", "\n", "\r", "\r\n", "c\r", "d"}
	if got := Lines(strings.Join(want, "")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFormatIsShortAndPlain(t *testing.T) {
	got := Format("a\n\x1b[0m\nb \n"+strings.Repeat("z", 9000)+strings.Repeat("\n", 70000)+"end", "URL", "/")
	for _, want := range []string{"1 | a\n", `2 | "\x1b[0m\n"`, `3 | "b \n"`, "8601 bytes", "(69979 lines)", `70004 | "end"`, "URL   /\n"} {
		if !strings.Contains(got, want) || len(got) > 1000 {
			t.Fatalf("want %s in\n%s", want, got)
		}
	}
}
