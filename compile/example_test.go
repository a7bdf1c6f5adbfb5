package compile_test

import (
	"fmt"

	"github.com/robotsvm/robotsvm/compile"
	"github.com/robotsvm/robotsvm/internal/syntax"
)

func ExampleCompile() {
	const text = `User-agent: *
Disallow: /private
Allow: /private/public
Disallow: /*.pdf$
Disallow: /**?*sort=*
Allow: /p$
`
	var s syntax.Selection
	s.Reset(syntax.Standard, "ExampleBot", nil)
	s.Read(text)
	program := compile.Compile(text, s.Rules, syntax.Standard)
	fmt.Print(&program)
	// Output:
	// 0	"/" star -> 1 "p" -> 2
	// 1	"" "." -> 3 "?" -> 4
	// 2	"" end accept(allow 2, line 6) "r" -> 5
	// 3	"pdf" end accept(disallow 5, line 4)
	// 4	"" star -> 6
	// 5	"ivate" accept(disallow 8, line 2) "/" -> 7
	// 6	"sort=" accept(disallow 7, line 5)
	// 7	"public" accept(allow 15, line 3)
}
