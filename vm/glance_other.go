//go:build (!amd64 && !arm64) || purego

package vm

import "github.com/robotsvm/robotsvm/internal/program"

func glance(code program.Code, state, loop int, text string, asWritten bool) sight {
	return glancePortable(code, state, loop, text, asWritten)
}
