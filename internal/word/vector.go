package word

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// HasVectors says that the processor can run the module's routines in AVX2 or NEON.
var HasVectors = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
