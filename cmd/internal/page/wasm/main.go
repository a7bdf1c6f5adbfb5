//go:build js && wasm

// Wasm makes page.Answer the JavaScript function robotsvmAnswer, from string to string.
package main

import (
	"context"
	"syscall/js"

	"github.com/robotsvm/robotsvm/cmd/internal/page"
)

func main() {
	js.Global().Set("robotsvmAnswer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(page.Answer(context.Background(), []byte(args[0].String())))
	}))
	select {}
}
