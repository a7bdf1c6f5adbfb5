// Package assets holds the files of the web page. They are the common ones, and
// one of two versions of engine.js: served asks over HTTP, static in WebAssembly.
package assets

import "embed"

// FS holds the folders common, served and static.
//
//go:embed common served static
var FS embed.FS
