package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestBugsStillApply(t *testing.T) {
	for _, b := range bugs {
		if _, err := b.plant("../.."); err != nil {
			t.Error(err)
		}
	}
}

// TestSeedBecomesRegression follows an outside seed through a campaign on a
// target that only this seed can break.
func TestSeedBecomesRegression(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"seeds/url/corpus/1":        {Data: []byte("padding \x00\xff\"a needle that no mutation finds\n padding")},
		"seeds/regexp/corpus/a":     {Data: []byte("a*b")},
		"seeds/regexp/corpus/sub/b": {Data: []byte("too deep")},
		"seeds/regexp/main.go":      {Data: []byte("no seed")},
		"go.mod":                    {Data: []byte("module toy\n")},
		"toy_test.go": {Data: []byte(`package toy
import ("bytes"; "testing")
func FuzzToy(f *testing.F) {
	f.Fuzz(func(t *testing.T, b []byte) {
		if bytes.Contains(b, []byte("\x00\xff\"a needle that no mutation finds\n")) { t.Fail() }
	})
}`)},
	}); err != nil {
		t.Fatal(err)
	}
	if _, err := readSeeds(dir); err == nil {
		t.Error("a folder without seeds was accepted")
	}
	if one, err := readSeeds(filepath.Join(dir, "seeds", "url")); len(one) != 1 {
		t.Errorf("one set: %q, %v", one, err)
	}
	seeds, err := readSeeds(filepath.Join(dir, "seeds"))
	if len(seeds) != 2 {
		t.Fatalf("all sets: %q, %v", seeds, err)
	}

	toy := target{"FuzzToy", filepath.Join(dir, "toy.exe"), dir}
	if err := buildTests(dir, toy.binary); err != nil {
		t.Fatal(err)
	}
	if err := campaign([]target{toy}, time.Minute, filepath.Join(dir, "cache"), seeds); !errors.Is(err, errFindings) {
		t.Fatalf("got %v, want a finding", err)
	}
	saved, _ := filepath.Glob(filepath.Join(dir, "testdata", "fuzz", "FuzzToy", "*"))
	if len(saved) != 1 {
		t.Fatalf("saved %q", saved)
	}
	if entry, _ := os.ReadFile(saved[0]); !strings.Contains(string(entry), "needle") || strings.Contains(string(entry), "padding") {
		t.Errorf("saved %q, want the needle alone", entry)
	}
}
