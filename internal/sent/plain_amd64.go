//go:build !purego

package sent

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

const (
	pageSize = 4096
	overRead = 65 // bytes past its string that isCleanAVX2 may load
)

// isClean is isCleanPortable for a string that is not empty.
func isClean(s string) bool {
	last := uintptr(unsafe.Pointer(unsafe.StringData(s))) + uintptr(len(s)) - 1
	if cpu.X86.HasAVX2 && last%pageSize < pageSize-overRead {
		return isCleanAVX2(s)
	}
	return isCleanPortable(s)
}

//go:noescape
func isCleanAVX2(s string) bool
