// Package fuzz holds the fuzz targets that go through the public API. Each takes
// one []byte, so any file is a seed for any of them. docs/fuzzing.md says what
// they check, and ./campaign runs them all.
package fuzz
