//go:build linux || darwin

package robotsvm_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

// TestNoReadPastPage puts targets right beside pages that cannot be read. The
// assembly loads whole vectors, and would crash here if it crossed into one.
func TestNoReadPastPage(t *testing.T) {
	size := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Munmap(memory)
	page := memory[size : 2*size]
	if err := syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	rules := mustCompile(t, "User-agent: *\nDisallow: /*z$\n", "a")
	for _, start := range []string{"/", "/%61", "https://h/", "https://h?"} {
		for n := range 200 {
			target := start + strings.Repeat("a", n) + "z"
			for _, at := range []int{0, size - len(target), size - len(target) - n%70} {
				copy(page[at:], target)
				if rules.Allowed(unsafe.String(&page[at], len(target))) {
					t.Fatalf("%q at offset %d is allowed", target, at)
				}
			}
		}
	}
}
