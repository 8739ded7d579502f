package registry

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	attempts     = 4
	firstBackoff = 150 * time.Millisecond
	// longestWait is the most that a Retry-After may ask for.
	longestWait = time.Minute
)

// Client fetches with one set of credentials.
type Client struct {
	setup      Setup
	credential func(*url.URL) Credential
	// transport is built on first use: loading certificates is slow, and a cached run needs none.
	transport func() (http.RoundTripper, error)
}

// NewClient makes a client for a network.
func NewClient(setup Setup, network Network) *Client {
	return &Client{setup, network.Credential, sync.OnceValues(func() (http.RoundTripper, error) { return network.transport(setup) })}
}

// WithCredential returns a client that shares connections and finds its credentials another way.
func (c *Client) WithCredential(credential func(*url.URL) Credential) *Client {
	return &Client{c.setup, credential, c.transport}
}

// Leaks reports whether data holds a secret that is configured for an address.
func (c *Client) Leaks(address string, data []byte) bool {
	parsed, err := url.Parse(address)
	return err == nil && slices.ContainsFunc(c.credential(parsed).Secrets, func(secret string) bool {
		return secret != "" && bytes.Contains(data, []byte(secret))
	})
}

// final wraps an error that another attempt would only repeat.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

// fetch repeats a whole exchange, the reading of the body included, while its failure may pass.
func (c *Client) fetch(ctx context.Context, address *url.URL, header http.Header, read func(*http.Response) error) error {
	transport, err := c.transport()
	if err != nil {
		return err
	}
	client := &http.Client{Transport: withCredentials(transport, c.credential)}
	for attempt := 1; ; attempt++ {
		err := c.exchange(ctx, client, address, header, read)
		wait, again := retryDelay(err, attempt)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !again || attempt == attempts {
			return err
		}
		c.setup.Log("retrying in %s: %v", wait, err)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Client) exchange(ctx context.Context, client *http.Client, address *url.URL, header http.Header, read func(*http.Response) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return final{fmt.Errorf("the registry gives the address %s, which is not an HTTP URL", Display(address))}
	}
	request.Header = header.Clone()
	request.Header.Set("User-Agent", "pkgdiff")
	response, err := client.Do(request)
	if err != nil {
		return unreachable(address, err)
	}
	defer response.Body.Close()
	c.setup.Log("GET %s: %d", Display(address), response.StatusCode)
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNotModified {
		return &StatusError{
			URL: Display(response.Request.URL), Status: response.StatusCode,
			SentCredential: response.Request.Header.Get("Authorization") != "",
			retryAfter:     retryAfter(response.Header.Get("Retry-After")),
		}
	}
	return read(response)
}

func unreachable(address *url.URL, err error) error {
	// The outer error quotes the whole URL, which may hold a signed token.
	if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
		err = wrapped.Err
	}
	if certificate := (*tls.CertificateVerificationError)(nil); errors.As(err, &certificate) {
		return final{fmt.Errorf("cannot trust %s: %w; give its CA to your installer's settings or in SSL_CERT_FILE", address.Host, err)}
	}
	return fmt.Errorf("cannot reach %s: %w; check the address and your network, or use --offline", Display(address), err)
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(header); err == nil {
		return time.Until(when)
	}
	return 0
}

func retryDelay(err error, attempt int) (time.Duration, bool) {
	wait := firstBackoff << (attempt - 1)
	if status := (*StatusError)(nil); errors.As(err, &status) {
		passing := status.Status >= 500 || slices.Contains([]int{http.StatusRequestTimeout, 420, http.StatusTooManyRequests}, status.Status)
		return max(wait, status.retryAfter), passing && status.retryAfter <= longestWait
	}
	return wait, err != nil && !errors.As(err, new(final))
}
