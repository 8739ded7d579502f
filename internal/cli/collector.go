package cli

import (
	"runtime"
	"runtime/debug"
)

const (
	// uncollected is the memory that may fill before the first collection of garbage.
	uncollected = 512 << 20
	largePair   = 16 << 20
)

// expectSurfaces puts off collecting, since nearly all of a surface stays in use until the end.
// size is the bytes of the packages.
func (a *app) expectSurfaces(size int64) {
	if !a.Alone || a.setup.Getenv("GOGC", "GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	if size >= largePair {
		askForHugePages(int(min(3*size, uncollected*3/4)))
	}
	limit := debug.SetMemoryLimit(uncollected)
	// The first collection frees this value, which brings back the usual pace.
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetMemoryLimit(limit)
		debug.SetGCPercent(percent)
	}, struct{}{})
}
