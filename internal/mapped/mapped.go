// Package mapped guards code that reads a file through mapped memory, as bbolt does.
package mapped

import (
	"fmt"
	"runtime/debug"
)

// Guard returns f's error. A damaged file shows as a panic or as a fault in memory,
// and for either it returns an error that wraps damaged.
func Guard(damaged error, f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("%w: %v", damaged, v)
		}
	}()
	return f()
}
