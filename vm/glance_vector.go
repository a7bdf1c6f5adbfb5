//go:build (amd64 || arm64) && !purego

package vm

import (
	"github.com/robotsvm/robotsvm/internal/program"
	"github.com/robotsvm/robotsvm/internal/word"
)

// lastOffset is the last in a page from which glance may load, or -1 if it may not run.
//
//lint:ignore U1000 the assembly reads it
var lastOffset = func() int32 {
	if !word.HasVectors {
		return -1
	}
	return 4096 - gateReach
}()

// glance is glancePortable in AVX2 or NEON. Like the runtime's IndexByte, it loads past
// the end of a short text. Where that would be in another page, it jumps to its twin.
// An empty text must be the end of a longer one.
//
//go:noescape
func glance(code program.Code, state, loop int, text string, asWritten bool) (s sight)
