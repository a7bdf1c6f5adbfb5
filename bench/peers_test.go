package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/bench/command"
)

// TestPeers runs one engine that is right beside engines with each fault, which all but
// the last two show only on recent files.
func TestPeers(t *testing.T) {
	faulty := filepath.Join(t.TempDir(), "a faulty.exe")
	if _, err := command.Output(t.Context(), "go", "build", "-o", faulty, "./peer/testdata/faulty"); err != nil {
		t.Fatal(err)
	}
	args := []string{"-suites=hosts,recent", "-engines=robotsvm", "-rounds=1", "-time=1ms", "-limit=5s", "-exec=no-such-engine"}
	for _, fault := range []string{"right Crawl-delay", "right again", "refuse Crawl-delay", "crash Crawl-delay", "hang Crawl-delay", "rubbish Crawl-delay", "lax :", "fickle :"} {
		args = append(args, `-exec="`+faulty+`"  `+fault)
	}
	var out strings.Builder
	err := measure(t.Context(), args, &out)
	report := fmt.Sprint(&out, err)
	for _, want := range []string{
		`robotsvm +right-1 +refuse-1 +crash-1 +hang-1 +rubbish-1 +lax-1 +fickle-1`,
		`generated +match-url +\S+( +[\d.]+x){6}`,
		`generated +compile +\S+( +[\d.]+x){6}`,
		`recent +match-url +\S+ +[\d.]+x +- +- +- +- +[\d.]+x`,
		`generated +lax-1 +wrong on [1-9]`,
		`no-such-engine: .*not found`,
		`another engine is named right-1`,
		`recent \S+: refuse-1: refused: "not for me"`,
		`recent \S+: crash-1: crashed: exit status 2.*a planted crash`,
		`recent \S+: hang-1: hung`,
		`recent \S+: rubbish-1: printed rubbish`,
	} {
		if !regexp.MustCompile(want).MatchString(report) {
			t.Errorf("no %s", want)
		}
	}
	if t.Failed() || regexp.MustCompile(`right-1( +wrong|:)`).MatchString(report) || !strings.Contains(report, "fickle-1: changed its answers") {
		t.Error(report)
	}
}
