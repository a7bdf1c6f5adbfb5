//go:build (!amd64 && !arm64) || purego

package sent

func isClean(s string) bool { return isCleanPortable(s) }
