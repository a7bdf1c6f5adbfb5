package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm/diff"
)

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// hostile makes pairs of files that differ, and that take far more steps than they have bytes.
var hostile = map[string]func(n int) (old, new string){
	// The first rules never decide together, since some other takes a and b in either order.
	// But that shows only at the end of each overlay.
	"knot": func(int) (old, new string) {
		c, d := strings.Repeat("*c", 30), strings.Repeat("*d", 30)
		return all + "Allow: /" + c + "*a\nDisallow: /" + c + "*a*b\nDisallow: /" + d + "*b*a", all + "Disallow: /" + d + "*b"
	},
	"all-pairs": func(n int) (old, new string) {
		return all + repeat(n, "Allow: /*a%d-\n"), all + repeat(n, "Disallow: /*b%d-\n")
	},
	"no-pairs": func(n int) (old, new string) {
		return all + repeat(n, "Allow: /*a%d-a$\n"), all + repeat(n, "Disallow: /*b%d-b$\n")
	},
	"names-by-rules": func(n int) (old, new string) {
		shared := repeat(n/4, "User-agent: a%d\n") + repeat(n/4, "Disallow: /%d/\n") + repeat(n/4, "User-agent: a%d\nAllow: /\n")
		return shared, strings.Replace(shared, "Disallow: /", "Disallow: /x", 1)
	},
	"names-by-differences": func(n int) (old, new string) {
		return "", repeat(n/2, "User-agent: a%d\n") + repeat(n/2, "Disallow: /%d/\n")
	},
	"names-by-records": func(n int) (old, new string) {
		return "", repeat(n/2, "User-agent: a%d\n") + repeat(n/2, "Content-Usage: %d\n")
	},
	"deep": func(n int) (old, new string) {
		return all + "Allow: /" + strings.Repeat("*a", 8*n), all + "Disallow: /" + strings.Repeat("*b", 8*n)
	},
	"long-runs": func(n int) (old, new string) {
		run := strings.Repeat("a", 8*n)
		return all + "Allow: /*" + run + "b", all + "Disallow: /" + run + run + "c"
	},
}

func TestHostilePairs(t *testing.T) {
	const steps = 5_000_000
	for name, build := range hostile {
		old, new := build(4000)
		if r := compare(t, old, new, diff.Options{MaxSteps: steps}); r.Undecided == nil || r.Steps > steps {
			t.Errorf("%s: %d steps: %.200s", name, r.Steps, summary(r))
		}
	}
	// One hard pair leaves the others their share.
	old, new := hostile["knot"](0)
	if got := summary(compare(t, old, new+"\nDisallow: /z/", diff.Options{MaxSteps: steps})); !strings.Contains(got, "/z/ 0>3") || !strings.HasSuffix(got, "[*] ? 2>2") {
		t.Error(got)
	}
}
