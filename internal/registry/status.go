package registry

import (
	"fmt"
	"net/http"
	"time"
)

// StatusError is an answer that is no success.
type StatusError struct {
	URL            string
	Status         int
	SentCredential bool
	retryAfter     time.Duration
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s answered %d %s", e.URL, e.Status, http.StatusText(e.Status))
	refused := e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden
	switch {
	case refused && e.SentCredential:
		return text + " (credentials were sent); check that they are valid, and use -v to see where they come from"
	case refused:
		return text + " (no credentials were sent); configure them as you would for your installer"
	case e.Missing() && e.SentCredential:
		return text + " (credentials were sent)"
	case e.Missing():
		return text + " (no credentials were sent)"
	case e.retryAfter > longestWait:
		return fmt.Sprintf("%s and asks for a wait of %s; try again then", text, e.retryAfter.Round(time.Second))
	}
	return text + "; try again later"
}

// Missing reports whether the answer means that there is no such thing.
func (e *StatusError) Missing() bool {
	return e.Status == http.StatusNotFound || e.Status == http.StatusGone
}
