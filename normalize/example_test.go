package normalize_test

import (
	"fmt"

	"github.com/robotsvm/robotsvm/normalize"
)

func ExampleAppendPath() {
	path := string(normalize.AppendPath(nil, normalize.Tail("https://example.com/%62%2fc#top")))
	fmt.Printf("%q %s\n", path, normalize.Format(path))
	// Output: "/b#\xafc" /b%2Fc
}
