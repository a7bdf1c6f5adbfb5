//go:build !amd64 || purego

package vm

import "github.com/robotsvm/robotsvm/internal/program"

func canVector(string) bool { return false }

func passGateVector(g *program.Gate, buckets byte, text string) (starts, escapes uint64) {
	return passGate(g, buckets, text)
}
