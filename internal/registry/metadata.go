package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/cache"
)

// maxMetadata caps one answer, after decompression.
const maxMetadata = 512 << 20

// ErrWebPage marks an answer that is a page for people.
var ErrWebPage = errors.New("it answered with a web page, probably a sign-in page; check the address and your credentials")

// LooksLikePage reports whether an answer starts as HTML does.
func LooksLikePage(body []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(body[:min(len(body), 512)], " \t\r\n\xEF\xBB\xBF"), []byte("<"))
}

// Metadata fetches a document, asking only for what is newer than the cached copy.
// The document is cached once parse has accepted it.
func (c *Client) Metadata(ctx context.Context, address *url.URL, accept string, parse func(*cache.Document) error) error {
	key := cache.Key("document", address.String())
	if c.setup.Offline {
		switch cached := c.setup.Cache.Document(key); {
		case cached == nil:
			return fmt.Errorf("%s is not in the cache; run once without --offline", Display(address))
		case cached.Missing:
			return &StatusError{URL: Display(address), Status: cmp.Or(cached.Refused, http.StatusNotFound)}
		default:
			return parse(cached)
		}
	}
	// The cached body is read only once it is known to be current, so that two large ones are never held together.
	known := c.setup.Cache.Header(key)
	document, err := c.revalidate(ctx, address, accept, known)
	isCached := err == nil && document == known
	if isCached {
		if document = c.setup.Cache.Document(key); document == nil || document.Missing {
			isCached = false
			document, err = c.revalidate(ctx, address, accept, nil)
		}
	}
	if status := (*StatusError)(nil); errors.As(err, &status) && status.Missing() {
		c.store(key, address, &cache.Document{Missing: true})
	} else if status != nil && status.Status == http.StatusForbidden && known == nil {
		c.store(key, address, &cache.Document{Missing: true, Refused: status.Status})
	}
	if err != nil {
		return err
	}
	if err := parse(document); err != nil {
		return fmt.Errorf("cannot use the answer of %s: %w", Display(address), err)
	}
	if !isCached {
		c.store(key, address, document)
	}
	return nil
}

func (c *Client) store(key string, address *url.URL, document *cache.Document) {
	// Some registries write the caller's token into their links.
	if c.Leaks(address.String(), document.Body) || c.Leaks(address.String(), []byte(document.URL)) {
		c.setup.Log("not caching %s: the answer holds a credential", Display(address))
	} else if err := c.setup.Cache.PutDocument(key, *document); err != nil {
		c.setup.Log("not caching %s: %v", Display(address), err)
	}
}

func (c *Client) revalidate(ctx context.Context, address *url.URL, accept string, cached *cache.Document) (document *cache.Document, err error) {
	header := http.Header{"Accept": {accept}}
	if cached != nil && cached.ETag != "" {
		header.Set("If-None-Match", cached.ETag)
	} else if cached != nil && cached.LastModified != "" {
		header.Set("If-Modified-Since", cached.LastModified)
	}
	err = c.fetch(ctx, address, header, func(response *http.Response) error {
		if response.StatusCode == http.StatusNotModified && cached != nil {
			document = cached
			return nil
		}
		body, err := readOnce(io.LimitReader(response.Body, maxMetadata+1))
		if err != nil {
			return interrupted(address, err)
		}
		if len(body) > maxMetadata {
			return final{fmt.Errorf("the answer of %s is over the 512 MiB limit for metadata", Display(address))}
		}
		document = &cache.Document{
			URL: Display(response.Request.URL), ContentType: response.Header.Get("Content-Type"),
			ETag: response.Header.Get("ETag"), LastModified: response.Header.Get("Last-Modified"), Body: body, Framing: framingOf(response),
		}
		return nil
	})
	return document, err
}

func interrupted(address *url.URL, err error) error {
	return fmt.Errorf("the download of %s broke off: %w; try again later", Display(address), err)
}

func framingOf(response *http.Response) cache.Framing {
	switch {
	case response.ContentLength >= 0:
		return cache.Measured
	case response.Uncompressed || response.ProtoMajor > 1 || len(response.TransferEncoding) > 0:
		return cache.Streamed
	}
	return cache.Unframed
}

// readOnce is io.ReadAll, with a large body passed through a temporary file: growing a buffer would hold it twice.
func readOnce(body io.Reader) ([]byte, error) {
	const large = 8 << 20
	start, err := io.ReadAll(io.LimitReader(body, large))
	if err != nil || len(start) < large {
		return start, err
	}
	whole := io.MultiReader(bytes.NewReader(start), body)
	file, err := archive.Scratch()
	if err != nil {
		return io.ReadAll(whole)
	}
	defer file.Close()
	size, err := io.Copy(file, whole)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = file.ReadAt(data, 0)
	return data, err
}
