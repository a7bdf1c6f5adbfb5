module github.com/robotsvm/robotsvm

go 1.26.0

require (
	github.com/google/go-cmp v0.6.0
	github.com/temoto/robotstxt v1.1.2
	golang.org/x/perf v0.0.0-20260929162123-406019bb8b68
	golang.org/x/text v0.45.0
)

require github.com/aclements/go-moremath v0.0.0-20210112150236-f10218a38794 // indirect

tool golang.org/x/perf/cmd/benchstat
