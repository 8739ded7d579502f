// Package parallel runs indexed work on several cores, with an outcome that does not depend on their number.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to n-1 on every core, and returns the error of the lowest index.
func Each(n int, work func(i int) error) error {
	return Limit(runtime.GOMAXPROCS(0), n, work)
}

// Do is Each for work that cannot fail.
func Do(n int, work func(i int)) {
	_ = Each(n, func(i int) error { work(i); return nil })
}

// Limit is Each with a chosen number of workers. No work starts after an error.
func Limit(workers, n int, work func(i int) error) error {
	var (
		next     atomic.Int64
		group    sync.WaitGroup
		lock     sync.Mutex
		first    error
		failedAt = n
	)
	for range min(workers, n) {
		group.Go(func() {
			for {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if err := work(i); err != nil {
					next.Store(int64(n))
					lock.Lock()
					if i < failedAt {
						first, failedAt = err, i
					}
					lock.Unlock()
				}
			}
		})
	}
	group.Wait()
	return first
}

// Abandon returns as soon as the context ends, and leaves work that does not watch it to run on.
func Abandon[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
