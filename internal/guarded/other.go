//go:build !unix

package guarded

import "testing"

// New returns size bytes.
func New(_ testing.TB, size int) Memory { return make(Memory, size) }
