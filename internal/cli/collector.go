package cli

import (
	"runtime"
	"runtime/debug"
)

// uncollected is the memory that may fill before the first collection of garbage.
const uncollected = 512 << 20

// expectSurfaces puts off collecting, since nearly all of a surface stays in use until the end.
func (a *app) expectSurfaces() {
	if !a.Alone || a.setup.Getenv("GOGC", "GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(uncollected)
	// The first collection frees this value, which brings back the usual pace.
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetMemoryLimit(limit)
		debug.SetGCPercent(percent)
	}, struct{}{})
}
