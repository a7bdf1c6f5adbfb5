//go:build (amd64 || arm64) && !purego

package sent

import (
	"unsafe"

	"github.com/robotsvm/robotsvm/internal/word"
)

const (
	pageSize = 4096
	overRead = 65 // bytes past its string that isCleanVector may load
)

// isClean is isCleanPortable for a string that is not empty.
func isClean(s string) bool {
	last := uintptr(unsafe.Pointer(unsafe.StringData(s))) + uintptr(len(s)) - 1
	if word.HasVectors && last%pageSize < pageSize-overRead {
		return isCleanVector(s)
	}
	return isCleanPortable(s)
}

//go:noescape
func isCleanVector(s string) bool
