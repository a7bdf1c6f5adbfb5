package lines

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

// FuzzReader holds a Reader, fed whole and byte by byte, to a plain split.
func FuzzReader(f *testing.F) {
	f.Add([]byte("one\r\n\r\ntwo\rthree is too long\r\nfour\n\n12345678\r\n123456789"))
	f.Add([]byte("abc\r"))
	const limit, tooLong = 8, "(too long a line)"
	end := regexp.MustCompile("\r\n|\r|\n")
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append([]byte("\xef\xbb\xbf"), data...)
		want := end.Split(string(data[3:]), -1)
		if want[len(want)-1] == "" {
			want = want[:len(want)-1]
		}
		for i := range want {
			if len(want[i]) > limit {
				want[i] = tooLong
			}
		}
		for _, atLeast := range []int{0, 20} {
			for _, source := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
				got, r := []string{}, NewReader(source, limit)
				for batch, err := r.Batch(nil, atLeast); err != io.EOF; batch, err = r.Batch(batch, atLeast) {
					if err != nil {
						got = append(got, tooLong)
					}
					for _, line := range All(string(batch)) {
						got = append(got, line)
					}
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("%q (-want +got):\n%s", data, diff)
				}
			}
		}
	})
}

func TestReadErrorDropsCutLine(t *testing.T) {
	broken := errors.New("broken")
	r := NewReader(io.MultiReader(strings.NewReader("whole\ncut"), iotest.ErrReader(broken)), 100)
	first, _ := r.Batch(nil, 100)
	if second, err := r.Batch(nil, 100); string(first) != "whole\n" || len(second) != 0 || err != broken {
		t.Errorf("got %q, then %q and %v", first, second, err)
	}
}
