package vm_test

import (
	"fmt"
	"log"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/normalize"
	"github.com/robotsvm/robotsvm/vm"
)

func Example() {
	body := []byte("User-agent: *\nDisallow: /private\nAllow: /*.css$\n")
	program, err := compile.Compile(body, normalize.Standard, "ExampleBot")
	if err != nil {
		log.Fatal(err)
	}
	const url = "https://example.com/%70rivate/a.css"
	verdict := vm.Match(&program, url)
	line, _, text := verdict.Winner()
	fmt.Println(verdict.Allowed(), line, text)
	for _, rule := range vm.MatchAll(&program, url) {
		fmt.Println(rule.Specificity, rule.Text)
	}
	// Output:
	// false 2 Disallow: /private
	// 8 Disallow: /private
	// 5 Allow: /*.css$
}
