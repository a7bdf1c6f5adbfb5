//go:build js && wasm

// Wasm is page.Answer for a web worker. It defines two JavaScript functions: robotsvmAsk takes a
// question and posts its answer, and robotsvmCancel cuts the work on that short.
package main

import (
	"context"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/robotsvm/robotsvm/cmd/internal/page"
)

func main() {
	// Little stays alive between answers, so by default a large file would set off several collections.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(256 << 20)

	cancel := func() {}
	js.Global().Set("robotsvmAsk", js.FuncOf(func(_ js.Value, args []js.Value) any {
		ctx, stop := context.WithTimeout(context.Background(), page.TimeLimit)
		cancel = stop
		go func() {
			defer stop()
			js.Global().Call("postMessage", string(page.Answer(&yielding{ctx, time.Now()}, []byte(args[0].String()))))
		}()
		return nil
	}))
	js.Global().Set("robotsvmCancel", js.FuncOf(func(js.Value, []js.Value) any {
		cancel()
		return nil
	}))
	select {}
}

// A yielding context sleeps now and then in Err. While Go is busy, no timer fires and no message arrives.
type yielding struct {
	context.Context
	last time.Time
}

func (y *yielding) Err() error {
	if time.Since(y.last) > 25*time.Millisecond {
		time.Sleep(time.Millisecond)
		y.last = time.Now()
	}
	return y.Context.Err()
}
