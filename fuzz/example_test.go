package fuzz_test

import (
	"bytes"
	"fmt"
	"time"

	"github.com/robotsvm/robotsvm/fuzz"
)

func ExampleCompare() {
	naive := func(robots []byte, token, path string) (bool, error) {
		return !bytes.Contains(robots, []byte("Disallow: "+path+"\n")), nil
	}
	c := fuzz.NewCase("# shop\nUser-agent: *\nDisallow: /cart\nDisallow: /tmp/\n", "ExampleBot", "/tmp/a")
	if f := fuzz.Compare(c, naive); f != nil {
		f.Minimize(naive, time.Minute)
		fmt.Printf("%v\n%v", f.Kind, f)
	}
	// Output:
	// plain prefixes (RFC 9309 section 2.2.2)
	//      1 | User-agent: *
	//      2 | Disallow: /
	//  token   ExampleBot
	//    URL   https://example.com/a
	// engine   allowed
	// oracle   disallowed by line 2
}
