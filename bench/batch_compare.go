//go:build compare

package main

// addBatch adds nothing when compare builds the harness: older revisions have no DecideEach.
func addBatch(*suite, string, []query, []bool) error { return nil }
