//go:build (amd64 || arm64) && !purego

package syntax

import "github.com/robotsvm/robotsvm/internal/word"

// markBlocks fills in blocks, of which there is at least one, for a padded text.
func markBlocks(blocks []block, text string, names *initials) {
	if word.HasVectors {
		markBlocksVector(blocks, text, names)
	} else {
		markBlocksPortable(blocks, text, names)
	}
}

//go:noescape
func markBlocksVector(blocks []block, text string, names *initials)
