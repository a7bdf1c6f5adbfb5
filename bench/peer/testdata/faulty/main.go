// Faulty is an engine for tests. It is right, but on a file that holds TEXT.
//
//	faulty FAULT TEXT
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/bench/peer"
)

func main() {
	fault, text := os.Args[1], []byte(os.Args[2])
	err := peer.Serve(os.Stdin, os.Stdout, fault+"-1", func(robots []byte, token string) (func(string) bool, error) {
		if bytes.Contains(robots, text) {
			switch fault {
			case "refuse":
				return nil, errors.New("not\nfor me")
			case "crash":
				panic("a planted crash")
			case "hang":
				time.Sleep(time.Hour)
			case "rubbish":
				fmt.Println("debug: \x1b[1mhere")
			case "say": // replies with the file
				os.Stdout.Write(robots)
				time.Sleep(time.Hour)
			case "flood":
				for {
					os.Stdout.Write(make([]byte, 4096))
				}
			case "lax":
				robots = nil
			case "fickle":
				return func(string) bool { return rand.N(2) == 0 }, nil
			}
		}
		rules, err := robotsvm.Compile(robots, token)
		return func(url string) bool { return rules.Allowed(url) }, err
	})
	if err != nil {
		log.Fatal(err)
	}
}
