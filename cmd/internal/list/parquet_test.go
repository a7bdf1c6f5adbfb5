package list

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/parquet-go/parquet-go"
)

// The integration module has the tests with other programs' files.

type document struct {
	Words []string `parquet:"words,list"`
	Meta  struct {
		URL *string `parquet:"url"`
	} `parquet:"meta"`
	N int64 `parquet:"n"`
}

func documents(t *testing.T, n int) ([]document, []byte) {
	rows := make([]document, n)
	for i := range rows {
		rows[i].N, rows[i].Words = int64(i), strings.Fields(strings.Repeat(fmt.Sprint(i, " "), i%7*i%600))
		if i%10 != 9 {
			rows[i].Meta.URL = new(fmt.Sprint("http://h/", i))
		}
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(int64(n/3)), parquet.PageBufferSize(4<<10)); err != nil {
		t.Fatal(err)
	}
	return rows, file.Bytes()
}

// selectOdd returns a file with the rows whose URLs end in an odd digit.
func selectOdd(file []byte, field string) ([]byte, error) {
	r, err := Open(bytes.NewReader(file), "a.parquet", Options{Field: field, IsValid: isURL})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var out bytes.Buffer
	s, err := r.Select(&out)
	for b := new(Batch); err == nil; {
		if err = r.Next(b); err == io.EOF {
			err = s.Close()
			return out.Bytes(), err
		}
		rows, _ := b.Rows()
		for i := 0; i < len(rows) && err == nil; i++ {
			_, err = s.Write([]byte{(" " + rows[i].URL)[len(rows[i].URL)] & 1})
		}
	}
	return nil, err
}

func TestSelection(t *testing.T) {
	rows, file := documents(t, 5000)
	out, err := selectOdd(file, "Meta.URL")
	if err != nil {
		t.Fatal(err)
	}
	got, err := parquet.Read[document](bytes.NewReader(out), int64(len(out)))
	want := slices.DeleteFunc(rows, func(d document) bool { return d.Meta.URL == nil || d.N%2 == 0 })
	if err != nil || !cmp.Equal(got, want, cmpopts.EquateEmpty()) {
		t.Errorf("got %d rows, %v; want %d", len(got), err, len(want))
	}
	for field, want := range map[string]string{"": `among ["n" "meta.url" "words.list.element"]`, "n": "one string a row", "words.list.element": "one string a row"} {
		if _, err := selectOdd(file, field); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("--field %q: %v", field, err)
		}
	}
}

func TestDamagedParquet(t *testing.T) {
	_, file := documents(t, 30)
	random, failed := rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		damaged := bytes.Clone(file)
		damaged[random.IntN(len(file))] ^= 1 << random.IntN(7)
		if _, err := selectOdd(damaged, "meta.url"); err != nil { // and no panic
			failed++
		}
		if _, err := selectOdd(file[:random.IntN(len(file))], "meta.url"); err == nil {
			t.Fatal("a file that was cut short was read")
		}
	}
	if failed < 100 {
		t.Errorf("only %d changes were noticed", failed)
	}
}
