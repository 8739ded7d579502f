package cli

import "runtime/debug"

// smallPair is the unpacked size below which memory matters less than time.
const smallPair = 64 << 20

// collectLessOften lets the heap grow by some percent between collections, unless the user has set that.
// Nearly all of a surface or a program stays in use to the end, so collecting often frees little (BenchmarkAPI, django).
func (a *app) collectLessOften(percent int) {
	if a.Alone && a.setup.Getenv("GOGC", "GOMEMLIMIT") == "" {
		debug.SetGCPercent(percent)
	}
}
