package lint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/corpus"
	"github.com/robotsvm/robotsvm/diff"
	"github.com/robotsvm/robotsvm/internal/lines"
	"github.com/robotsvm/robotsvm/lint"
)

func fix(t *testing.T, body string) string {
	t.Helper()
	fixed, err := lint.Fix(t.Context(), []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return string(fixed)
}

func TestFixKeepsOtherBytes(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(all+"Allow: /\nAllow: /", ""), "\x00") + "\x00"
	for body, want := range map[string]string{
		"": "", "<html>\n": "<html>\n", "\x00\xff": "\x00\xff", utf16: utf16,
		"\uFEFF# \xff\r\nuser-agent:* \rAllow: /a\n\n Allow: /a # b\r\n\t\nAllow: /a": "\uFEFF# \xff\r\nuser-agent:* \rAllow: /a\n\n\t\n",
		all + "Allow: /a\nDisallow: /a\n":                                             all + "Allow: /a\nDisallow: /a\n",
	} {
		if got := fix(t, body); got != want {
			t.Errorf("%q: got %q", body, got)
		}
	}
}

// TestFixRealFiles checks that Fix removes just the duplicates, that nothing changes, and that none is left.
func TestFixRealFiles(t *testing.T) {
	t.Parallel()
	files, removed := 0, 0
	for _, h := range corpus.Real(t) {
		body := string(h.Robots)
		fixed, found := fix(t, body), check(t, body)
		var want strings.Builder
		for line, rest := 1, body; rest != ""; line++ {
			_, next := lines.Cut(rest)
			if slices.ContainsFunc(found, func(f lint.Finding) bool { return f.Line == line && f.Code == "duplicate-rule" }) {
				removed++
			} else {
				want.WriteString(rest[:len(rest)-len(next)])
			}
			rest = next
		}
		if fixed != want.String() || fix(t, fixed) != fixed || slices.ContainsFunc(found, func(f lint.Finding) bool { return f.Code == "incomplete" }) {
			t.Errorf("%s: other lines went, or some stayed", h.Name)
		}
		if fixed == body {
			continue
		}
		files++
		for _, d := range []robotsvm.Dialect{robotsvm.Standard, robotsvm.Exact, robotsvm.Google} {
			if report, _ := diff.Compare(t.Context(), h.Robots, []byte(fixed), diff.Options{Dialect: d}); !report.Same() {
				t.Errorf("%s, %v: %+v", h.Name, d, report)
			}
			if !slices.Equal(otherRecords(body, d), otherRecords(fixed, d)) {
				t.Errorf("%s, %v: a record has other owners", h.Name, d)
			}
			for _, url := range h.URLs {
				if allowed(body, "Googlebot", url, d) != allowed(fixed, "Googlebot", url, d) {
					t.Errorf("%s, %v: %s", h.Name, d, url)
				}
			}
		}
	}
	if t.Logf("%d lines from %d files", removed, files); files < 10 {
		t.Fail()
	}
}

func otherRecords(body string, d robotsvm.Dialect) (records []string) {
	file, _ := robotsvm.Parse([]byte(body), robotsvm.WithDialect(d))
	for _, r := range file.Records() {
		records = append(records, r.Key+r.Value+strings.Join(r.Agents, " "))
	}
	return records
}
