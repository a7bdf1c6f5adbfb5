package syntax_test

import (
	"fmt"

	"github.com/robotsvm/robotsvm/internal/syntax"
)

func ExampleRecords() {
	text := syntax.Decode([]byte("user agent : *\r\n\r\n  Dissallow /tmp # scratch\r\n"), syntax.Standard)
	for r := range syntax.Records(text, syntax.Standard) {
		fmt.Printf("line %d, offset %d: %s %q %q\n", r.Line, r.Offset, r.Kind.Key(), r.Key(), r.Value())
	}
	// Output:
	// line 1, offset 0: User-agent "user agent" "*"
	// line 3, offset 20: Disallow "Dissallow" "/tmp"
}
