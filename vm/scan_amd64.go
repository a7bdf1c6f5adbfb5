//go:build !purego

package vm

import (
	"unsafe"

	"github.com/robotsvm/robotsvm/compile"
)

const (
	scanReach = blockSize + compile.FilterDepth - 1 // the bytes that scanAVX2 loads
	pageSize  = 4096                                // the smallest on amd64
)

var useAVX2 = hasAVX2()

// scan is scanPortable for a text that is not empty. Like the runtime's own
// IndexByte it may load past the end of a short text, but never into another page.
func scan(f *compile.Filter, buckets byte, text string) (starts, escapes uint64) {
	first := unsafe.StringData(text)
	if useAVX2 && (uintptr(unsafe.Pointer(first))%pageSize <= pageSize-scanReach || len(text) >= scanReach) {
		return scanAVX2(f, buckets, first)
	}
	return scanPortable(f, buckets, text)
}

//go:noescape
func scanAVX2(f *compile.Filter, buckets byte, text *byte) (starts, escapes uint64)

// hasAVX2 reports whether the processor has AVX2 and the system saves its registers.
func hasAVX2() bool
