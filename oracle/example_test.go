package oracle_test

import (
	"fmt"

	"github.com/robotsvm/robotsvm/oracle"
)

func ExampleDecide() {
	body := []byte("User-agent: *\nDisallow: /*.pdf$\n")
	result := oracle.Decide(oracle.Standard, body, "https://example.com/a.pdf", "ExampleBot")
	fmt.Println(result.Allowed, result.Winner().Line)
	// Output: false 2
}
