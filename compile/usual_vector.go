//go:build (amd64 || arm64) && !purego

package compile

import "github.com/robotsvm/robotsvm/internal/word"

var canStoreUsual = word.HasVectors

// storeUsual does as addRule would for each usual rule from u.pos on, and passes over empty
// lines. It stops at any other line, and where an Accept would be long or a slice is full.
//
//go:noescape
func storeUsual(u *usual)
