package compile_test

import (
	"fmt"
	"log"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/normalize"
)

func ExampleCompile() {
	body := []byte(`User-agent: *
Disallow: /private
Allow: /private/public
Disallow: /*.pdf$
Disallow: /**?*sort=*
Allow: /p$
`)
	program, err := compile.Compile(body, normalize.Standard, "ExampleBot")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(program)
	// Output:
	// 0	"/" star -> 1 "" -> 2
	// 1	".pdf" end accept(disallow 5, line 4) | "?" star "sort=" accept(disallow 7, line 5)
	// 2	"private" accept(disallow 8, line 2) | "private/public" accept(allow 15, line 3) | "p" end accept(allow 2, line 6)
}

func ExampleFor() {
	file, err := compile.Parse([]byte("User-agent: a\nDisallow: /a\nUser-agent: *\nAllow: /\n"), normalize.Standard)
	if err != nil {
		log.Fatal(err)
	}
	for _, token := range []string{"a", "b"} {
		program, err := compile.For(file, token)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(program)
	}
	// Output:
	// 0	"/" "" -> 1
	// 1	"a" accept(disallow 2, line 2)
	// 0	"/" "" -> 1
	// 1	"" accept(allow 1, line 4)
}
