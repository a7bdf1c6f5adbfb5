//go:build (!amd64 && !arm64) || purego

package octet

func decode(dst []byte, text string, star byte) int { return decodePortable(dst, text, star) }
