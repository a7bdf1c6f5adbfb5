package peer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/command"
	"github.com/robotsvm/robotsvm/bench/peer"
)

func read(robots []byte, token string) (func(string) bool, error) {
	rules, err := robotsvm.Compile(robots, token)
	if err != nil {
		return nil, err
	}
	return rules.Allowed, nil
}

func ExampleServe() {
	// A real engine serves os.Stdin and os.Stdout.
	requests := fmt.Sprintf("file bot %x\nurl 0 https://example.com/a\nurl 0 https://example.com/b\nmatch 0\n", "User-agent: *\nDisallow: /a")
	var replies strings.Builder
	peer.Serve(strings.NewReader(requests), &replies, "mine-1.0", read)
	words := strings.Fields(replies.String())
	fmt.Println(words[:3], words[4])
	// Output: [engine 1 mine-1.0] -+
}

func TestServeRefusesBadRequests(t *testing.T) {
	for _, request := range []string{"file a 1", "url 0 /", "file a\nurl -1 /", "match x", "hello"} {
		if peer.Serve(strings.NewReader(request), io.Discard, "a", read) == nil {
			t.Errorf("%q was taken", request)
		}
	}
}

func TestServeCountsLaps(t *testing.T) {
	for loop, want := range map[peer.Loop][2]int{peer.Match: {1, 8}, peer.Read: {9, 8}} {
		var got [2]int
		peer.Serve(strings.NewReader(fmt.Sprint("file a \nurl 0 /\nurl 0 /\n", loop, " 3")), io.Discard, "a", func([]byte, string) (func(string) bool, error) {
			got[0]++
			return func(string) bool { got[1]++; return true }, nil
		})
		if got != want {
			t.Errorf("%s: %v reads and answers, want %v", loop, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	faulty := filepath.Join(t.TempDir(), "faulty.exe")
	if _, err := command.Output(t.Context(), "go", "build", "-o", faulty, "./testdata/faulty"); err != nil {
		t.Fatal(err)
	}
	good := peer.Job{
		Loop:      peer.Read,
		Files:     []peer.File{{Token: "a"}, {Token: "b", Robots: []byte("User-agent: b\nDisallow: /é x\xff")}},
		Questions: []peer.Question{{File: 1, Path: "/é x%FF"}, {File: 0, Path: "/é x%FF"}, {File: 1, Path: "/"}},
	}
	for _, c := range []struct {
		fault, file string
		want        error
		says        string
	}{
		{"refuse", "+", peer.ErrRefused, `"not for me"`},
		{"crash", "+", peer.ErrCrashed, "a planted crash"},
		{"hang", "+", peer.ErrHung, "within 100ms"},
		{"rubbish", "+", peer.ErrRubbish, `"debug: \x1b[1mhere`},
		{"flood", "+", peer.ErrRubbish, `\x00" ... "\x00`},
		{"say", "1 ++\n", peer.ErrRubbish, "and 1 of + or -"},
		{"say", "1 +\n1 +\n", peer.ErrRubbish, ""},
		{"say", "-1 +\n", peer.ErrRubbish, ""},
		{"say", "+ y\n", peer.ErrRubbish, ""},
		{"say", "3600000000000 +\n", peer.ErrRubbish, ""},
	} {
		e, err := peer.Start(t.Context(), faulty, c.fault, "+")
		if err != nil {
			t.Fatal(err)
		}
		if e.Limit = time.Minute; c.fault == "hang" {
			e.Limit = 100 * time.Millisecond
		}
		if allowed, err := e.Allowed([]byte(c.file), "a", "/"); allowed || !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s %q: got %v, %v", c.fault, c.file, allowed, err)
		}
		e.Limit = time.Minute
		if allowed, _, err := e.Run(good, 2); !slices.Equal(allowed, []bool{false, true, true}) || e.Name != c.fault+"-1" {
			t.Errorf("%s, afterwards: %v, %v", e.Name, allowed, err)
		}
		if _, err := e.Allowed(nil, "a", "/\nmatch 1"); err == nil {
			t.Error("a line end went into a request")
		}
		e.Close()
	}
}

func TestStart(t *testing.T) {
	if _, err := peer.Start(t.Context(), "go", "version"); !errors.Is(err, peer.ErrRubbish) {
		t.Errorf("no engine: %v", err)
	}
	if _, err := peer.Start(t.Context(), filepath.Join(t.TempDir(), "none")); err == nil {
		t.Error("no program, and no error")
	}
}

// TestNoOrphan interrupts an engine that hangs below go run.
func TestNoOrphan(t *testing.T) {
	if _, err := os.Stat("/proc/self/cmdline"); err != nil {
		t.Skip(err)
	}
	mark := t.TempDir()
	t.Setenv("GOTMPDIR", mark)
	running := func() (n int) {
		names, _ := filepath.Glob("/proc/*/cmdline")
		for _, name := range names {
			if line, _ := os.ReadFile(name); strings.Contains(string(line), mark) {
				n++
			}
		}
		return n
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e, err := peer.Start(ctx, "go", "run", "./testdata/faulty", "hang", mark)
	if err != nil || running() != 2 {
		t.Fatalf("%v, and %d processes", err, running())
	}
	time.AfterFunc(100*time.Millisecond, cancel)
	if _, err := e.Allowed([]byte(mark), "a", "/"); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	for start := time.Now(); running() > 0; time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("a process is left")
		}
	}
}
