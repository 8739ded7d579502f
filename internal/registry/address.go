package registry

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
)

// Credential is the value of an Authorization header, with the secrets in it.
type Credential struct {
	Header  string
	Secrets []string
}

// Bearer makes a token's credential.
func Bearer(token string) Credential { return Credential{"Bearer " + token, []string{token}} }

// Basic makes a user's credential.
func Basic(user, password string) Credential {
	encoded := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
	if password == "" {
		// A token is often given as the user name.
		password = user
	}
	return Credential{"Basic " + encoded, []string{encoded, password, url.QueryEscape(password)}}
}

// Address is a registry's URL, with the credential that was written in it taken out.
type Address struct {
	URL        *url.URL
	Credential Credential
	// User is set where the URL has a user and no password, which other settings may then give.
	User string
}

// ParseAddress reads a configured URL, and ends its path with a slash. Its error never quotes the URL.
func ParseAddress(text, source string) (Address, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return Address{}, fmt.Errorf("the registry address from %s is not a URL such as https://registry.example.com/; "+
			"percent-encode any special characters in a password", source)
	}
	address := Address{URL: parsed}
	if parsed.User != nil {
		password, _ := parsed.User.Password()
		if password == "" {
			address.User = parsed.User.Username()
		}
		address.Credential, parsed.User = Basic(parsed.User.Username(), password), nil
	}
	parsed.RawQuery, parsed.Fragment = "", ""
	if !strings.HasSuffix(parsed.Path, "/") {
		parsed.Path += "/"
		if parsed.RawPath != "" {
			parsed.RawPath += "/"
		}
	}
	return address, nil
}

func (a Address) String() string { return a.URL.String() }

// SameOrigin compares scheme, host and port.
func SameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && HostPort(a) == HostPort(b) }

// HostPort is the lower-case host, with the port unless that is the scheme's own.
func HostPort(u *url.URL) string {
	host := strings.ToLower(u.Host)
	if u.Scheme == "https" {
		return strings.TrimSuffix(host, ":443")
	}
	return strings.TrimSuffix(host, ":80")
}

// Display is a URL without the parts that may hold a secret.
func Display(u *url.URL) string {
	shown := *u
	shown.User, shown.RawQuery, shown.Fragment = nil, "", ""
	return shown.String()
}
