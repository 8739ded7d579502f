package registry

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"golang.org/x/net/http/httpproxy"
)

// Network is how an installer is set up to reach its registries.
type Network struct {
	HTTPProxy, HTTPSProxy, NoProxy string
	// CAFiles are files or folders of certificates, and CAText more of them, all trusted beside the system's.
	CAFiles []string
	CAText  string
	// CertFile and KeyFile identify the client.
	CertFile, KeyFile string
	// Unverified reports the hosts whose certificates the user has chosen not to check.
	Unverified func(host string) bool
	// Credential gives the credential that is configured for a URL, if any.
	Credential func(*url.URL) Credential
}

func (n Network) transport(setup Setup) (http.RoundTripper, error) {
	config, err := n.tlsConfig()
	if err != nil {
		return nil, err
	}
	or := func(configured string, names ...string) string {
		if configured != "" {
			return configured
		}
		return setup.Getenv(names...)
	}
	proxy := (&httpproxy.Config{
		HTTPProxy:  or(n.HTTPProxy, "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"),
		HTTPSProxy: or(n.HTTPSProxy, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
		NoProxy:    or(n.NoProxy, "no_proxy", "NO_PROXY"),
	}).ProxyFunc()
	checked := &http.Transport{
		Proxy:           func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		TLSClientConfig: config, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16,
	}
	unchecked := checked.Clone()
	unchecked.TLSClientConfig.InsecureSkipVerify = true
	byHost := roundTripper(func(r *http.Request) (*http.Response, error) {
		if n.Unverified != nil && n.Unverified(r.URL.Host) {
			return unchecked.RoundTrip(r)
		}
		return checked.RoundTrip(r)
	})
	return withStallTimeout(byHost, setup.Timeout), nil
}

func (n Network) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if n.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(n.CertFile, n.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load the client certificate %s: %w", n.CertFile, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	certificates := []byte(n.CAText)
	for _, path := range n.CAFiles {
		files, _ := filepath.Glob(filepath.Join(path, "*"))
		if len(files) == 0 && path != "" {
			files = []string{path}
		}
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil && file == path {
				return nil, fmt.Errorf("cannot read the configured CA file: %w", err)
			}
			certificates = append(append(certificates, '\n'), data...)
		}
	}
	if len(certificates) > 0 {
		if config.RootCAs, _ = x509.SystemCertPool(); config.RootCAs == nil {
			config.RootCAs = x509.NewCertPool()
		}
		config.RootCAs.AppendCertsFromPEM(certificates)
	}
	return config, nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// withCredentials decides afresh on each hop, so a redirect carries nothing to another origin.
func withCredentials(next http.RoundTripper, credential func(*url.URL) Credential) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.Header.Del("Referer")
		crossed := false
		for hop := r.Response; hop != nil; hop = hop.Request.Response {
			crossed = crossed || !SameOrigin(hop.Request.URL, r.URL)
		}
		if header := credential(r.URL).Header; header != "" && !crossed {
			r.Header.Set("Authorization", header)
		}
		return next.RoundTrip(r)
	})
}
