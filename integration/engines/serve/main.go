// Serve speaks the protocol of docs/engines.md for an engine in Go.
//
//	serve temoto|robotsvm
package main

import (
	"log"
	"os"
	"runtime/debug"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/peer"
)

func main() {
	var err error
	switch strings.Join(os.Args[1:], " ") {
	case "temoto":
		err = peer.Serve(os.Stdin, os.Stdout, "temoto-"+version("github.com/temoto/robotstxt"), readTemoto)
	case "robotsvm":
		err = peer.Serve(os.Stdin, os.Stdout, "robotsvm-piped", readOurs)
	default:
		log.Fatal("usage: serve temoto|robotsvm")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func readTemoto(robots []byte, token string) (func(string) bool, error) {
	data, err := robotstxt.FromBytes(robots)
	if err != nil {
		return nil, err
	}
	group := data.FindGroup(token)
	return func(url string) bool { return group.Test(url[len(peer.Origin):]) }, nil
}

func readOurs(robots []byte, token string) (func(string) bool, error) {
	rules, err := robotsvm.Compile(robots, token)
	if err != nil {
		return nil, err
	}
	return rules.Allowed, nil
}

func version(module string) string {
	info, _ := debug.ReadBuildInfo()
	for _, dep := range info.Deps {
		if dep.Path == module {
			return strings.TrimPrefix(dep.Version, "v")
		}
	}
	return "unknown"
}
