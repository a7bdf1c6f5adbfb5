//go:build !purego

package vm

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/robotsvm/robotsvm/internal/program"
)

const (
	gateReach = windowSize + program.GateDepth - 1 // the bytes that passGateVector loads
	pageSize  = 4096                               // the smallest on amd64
)

// canVector reports whether passGateVector may be given text, which is not empty.
// Like the runtime's own IndexByte it loads past the end of a short text, but it
// must never do so into another page.
func canVector(text string) bool {
	at := uintptr(unsafe.Pointer(unsafe.StringData(text)))
	return cpu.X86.HasAVX2 && (at%pageSize <= pageSize-gateReach || len(text) >= gateReach)
}

// passGateVector is passGate in AVX2.
//
//go:noescape
func passGateVector(gate *program.Gate, buckets byte, text string) (starts, escapes uint64)
