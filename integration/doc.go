// Package integration tests robotsvm with a real crawler and a real browser. It
// is a module of its own, to keep their dependencies out of the main go.mod.
package integration
