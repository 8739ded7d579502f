package cli

import (
	"math"
	"runtime"
	"syscall"
)

// askForHugePages marks the heap's next bytes for huge pages, where Linux gives them only on request.
// Filling small pages one fault at a time is a quarter of the work on a large surface.
func askForHugePages(size int) {
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		// Bytes that are never used still count against these limits.
		if limit := (syscall.Rlimit{}); syscall.Getrlimit(resource, &limit) != nil || limit.Cur != math.MaxUint64 {
			return
		}
	}
	// The bytes are never touched, so they take no memory. Once collected, they serve later allocations.
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)
	runtime.GC()
}
