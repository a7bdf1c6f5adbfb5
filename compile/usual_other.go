//go:build (!amd64 && !arm64) || purego

package compile

const canStoreUsual = false

func storeUsual(*usual) {}
