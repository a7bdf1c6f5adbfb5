// Package testdata embeds the case tables, so that package table has them outside a checkout.
package testdata

import _ "embed"

//go:embed cases.txt
var Cases string

//go:embed reported.jsonl
var Reported string
