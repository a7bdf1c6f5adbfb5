package robotsvm_test

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/guarded"
)

// TestNoReadPastPage puts targets right beside pages that cannot be read. The
// assembly loads whole vectors, and would crash here if it crossed into one.
func TestNoReadPastPage(t *testing.T) {
	page := guarded.New(t, 512)
	for _, rule := range []string{"/*z$", "/a*z$", "/a"} {
		rules := mustCompile(t, "User-agent: *\nDisallow: /?\nDisallow: "+rule, "a")
		for _, start := range []string{"/a", "/%61", "https://h/a", "https://h?"} {
			for n := range 200 {
				target := start + strings.Repeat("a", n) + "z"
				first := unsafe.String(&page[0], copy(page, target))
				if rules.Allowed(first) || rules.Allowed(page.AtEnd(target, 0)) || rules.Allowed(page.AtEnd(target, n%70)) {
					t.Fatalf("%s allows %q", rule, target)
				}
			}
		}
	}
}
