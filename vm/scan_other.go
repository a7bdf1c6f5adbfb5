//go:build !amd64 || purego

package vm

import "github.com/robotsvm/robotsvm/compile"

func scan(f *compile.Filter, buckets byte, text string) (starts, escapes uint64) {
	return scanPortable(f, buckets, text)
}
