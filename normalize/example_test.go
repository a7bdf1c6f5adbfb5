package normalize_test

import (
	"fmt"

	"github.com/robotsvm/robotsvm/normalize"
)

func ExampleAppendPath() {
	path := string(normalize.AppendPath(nil, "https://example.com/%62%2fc#top", normalize.Standard))
	fmt.Printf("%q %s\n", path, normalize.Format(path, normalize.Standard))
	// Output: "/b#\xafc" /b%2Fc
}

func ExampleTail() {
	fmt.Println(normalize.Tail("https://example.com/a?b", normalize.Standard))
	fmt.Println(normalize.Tail("https://example.com/%61", normalize.Standard))
	// Output:
	// /a?b true
	// /%61 false
}

func ExampleAppendPattern() {
	for _, dialect := range []normalize.Dialect{normalize.Standard, normalize.Google} {
		text, anchored := normalize.AppendPattern(nil, "/*caf%c3%a9$", dialect)
		fmt.Println(string(text), anchored)
	}
	// Output:
	// /*café true
	// /*caf%C3%A9 true
}
