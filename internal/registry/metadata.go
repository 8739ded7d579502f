package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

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
	cached := c.setup.Cache.Document(key)
	switch {
	case c.setup.Offline && cached == nil:
		return fmt.Errorf("%s is not in the cache; run once without --offline", Display(address))
	case c.setup.Offline && cached.Missing:
		return &StatusError{URL: Display(address), Status: http.StatusNotFound}
	case c.setup.Offline:
		return parse(cached)
	}
	document, err := c.revalidate(ctx, address, accept, cached)
	if status := (*StatusError)(nil); errors.As(err, &status) && status.Missing() {
		c.store(key, address, &cache.Document{Missing: true})
	}
	if err != nil {
		return err
	}
	if err := parse(document); err != nil {
		return fmt.Errorf("cannot use the answer of %s: %w", Display(address), err)
	}
	if document != cached {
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
		body, err := io.ReadAll(io.LimitReader(response.Body, maxMetadata+1))
		if err != nil {
			return interrupted(address, err)
		}
		if len(body) > maxMetadata {
			return final{fmt.Errorf("the answer of %s is over the 512 MiB limit for metadata", Display(address))}
		}
		document = &cache.Document{
			URL: Display(response.Request.URL), ContentType: response.Header.Get("Content-Type"),
			ETag: response.Header.Get("ETag"), LastModified: response.Header.Get("Last-Modified"), Body: body,
		}
		return nil
	})
	return document, err
}

func interrupted(address *url.URL, err error) error {
	return fmt.Errorf("the download of %s broke off: %w; try again later", Display(address), err)
}
