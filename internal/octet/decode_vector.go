//go:build (amd64 || arm64) && !purego

package octet

// decode is decodePortable in SSE2 or NEON. It loads past the end of text. Where that
// would be in another page, it jumps to its twin.
//
//go:noescape
func decode(dst []byte, text string, star byte) (n int)
