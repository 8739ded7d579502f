package registry

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// withStallTimeout ends a request when the server sends nothing for too long. A slow but steady download goes on.
func withStallTimeout(next http.RoundTripper, limit time.Duration) http.RoundTripper {
	stalled := fmt.Errorf("it sent nothing for %s (--timeout changes this)", limit)
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		ctx, cancel := context.WithCancelCause(r.Context())
		watch := &watchedBody{ctx: ctx, cancel: cancel, limit: limit, timer: time.AfterFunc(limit, func() { cancel(stalled) })}
		response, err := next.RoundTrip(r.WithContext(ctx))
		if err != nil {
			err = watch.explain(err)
			watch.stop()
			return nil, err
		}
		watch.body, response.Body = response.Body, watch
		return response, nil
	})
}

type watchedBody struct {
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
}

func (w *watchedBody) Read(data []byte) (int, error) {
	w.timer.Reset(w.limit)
	n, err := w.body.Read(data)
	return n, w.explain(err)
}

func (w *watchedBody) explain(err error) error {
	if err != nil && w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	return err
}

func (w *watchedBody) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

func (w *watchedBody) Close() error {
	defer w.stop()
	return w.body.Close()
}
