package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/digest"
)

// Download describes the fetching of one file.
type Download struct {
	File File
	// Notation is the digest to compute when the registry gives none, such as "sha256:".
	Notation digest.Digest
	MaxSize  int64
	// Progress is told the bytes so far and the total, which is -1 when unknown.
	Progress func(done, total int64)
}

// MismatchError says that a file is not the one that its digest describes.
type MismatchError struct {
	Name      string
	Want, Got digest.Digest
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("digest mismatch for %s: the registry lists %s and sent %s; "+
		"nothing was kept, so try again or tell the registry's owner", e.Name, e.Want, e.Got)
}

// WriteError is a failure of the local disk.
type WriteError struct{ Cause error }

func (e *WriteError) Error() string { return "cannot save a download: " + e.Cause.Error() }

// Download writes a file into target, and checks it against the registry's digest.
func (c *Client) Download(ctx context.Context, d Download, target *os.File) (got digest.Digest, err error) {
	if c.setup.Offline {
		return "", fmt.Errorf("%s is not in the cache; run once without --offline", d.File.Name)
	}
	address, err := url.Parse(d.File.URL)
	if err != nil {
		return "", fmt.Errorf("the registry gives no valid address for %s", d.File.Name)
	}
	want := d.File.Digest
	if want != "" {
		d.Notation = want
	}
	// A server that labels a .tgz as gzip-encoded must not have it inflated on the way.
	err = c.fetch(ctx, address, http.Header{"Accept-Encoding": {"identity"}}, func(response *http.Response) error {
		if err := target.Truncate(0); err != nil {
			return final{&WriteError{err}}
		}
		sink := &sink{Download: d, target: target, total: response.ContentLength}
		if got, err = d.Notation.Of(io.TeeReader(response.Body, sink)); errors.As(err, new(final)) {
			return err
		}
		switch {
		case err != nil:
			return interrupted(address, err)
		case sink.page && !want.Equal(got):
			return final{fmt.Errorf("cannot download %s: %w", Display(address), ErrWebPage)}
		case want != "" && !want.Equal(got):
			return &MismatchError{d.File.Name, want, got}
		}
		return nil
	})
	return got, err
}

type sink struct {
	Download
	target      *os.File
	done, total int64
	page        bool
}

func (s *sink) Write(data []byte) (int, error) {
	s.page = s.page || s.done == 0 && LooksLikePage(data)
	if s.done+int64(len(data)) > s.MaxSize {
		return 0, final{fmt.Errorf("%s is larger than the limit of %s; raise it with --max-size", s.File.Name, bytesize.Format(s.MaxSize))}
	}
	n, err := s.target.WriteAt(data, s.done)
	if err != nil {
		return n, final{&WriteError{err}}
	}
	s.done += int64(n)
	s.Progress(s.done, s.total)
	return n, nil
}
