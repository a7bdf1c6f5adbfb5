// Package integration tests robotsvm with real crawlers, browsers, data tools and other
// engines. It is a module of its own, to keep their dependencies out of the main go.mod.
package integration
