//go:build unix

package guarded

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// New returns at least size bytes, for as long as the test lasts.
func New(tb testing.TB, size int) Memory {
	page := os.Getpagesize()
	size = (size + page - 1) / page * page
	all, err := unix.Mmap(-1, 0, page+size+page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { unix.Munmap(all) })
	m := all[page : page+size : page+size]
	if err := unix.Mprotect(m, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		tb.Fatal(err)
	}
	return m
}
