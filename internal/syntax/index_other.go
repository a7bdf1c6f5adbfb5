//go:build (!amd64 && !arm64) || purego

package syntax

func markBlocks(blocks []block, text string, names *initials) {
	markBlocksPortable(blocks, text, names)
}
