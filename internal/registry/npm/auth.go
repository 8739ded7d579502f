package npm

import (
	"encoding/base64"
	"net/url"
	"strings"

	"pkgdiff/internal/registry"
)

// credentialFor finds the credential of the longest "//host/path/" that a URL starts with, and its key.
func (s settings) credentialFor(u *url.URL) (registry.Credential, string) {
	for prefix := "//" + registry.HostPort(u) + u.EscapedPath(); len(prefix) > len("//"); {
		if token := s.get(prefix + ":_authToken"); token != "" {
			return registry.Bearer(token), prefix + ":_authToken"
		}
		if encoded := s.get(prefix + ":_auth"); encoded != "" {
			return encodedBasic(encoded), prefix + ":_auth"
		}
		if user, password := s.get(prefix+":username"), s.get(prefix+":_password"); user != "" && password != "" {
			return registry.Basic(user, decode(password)), prefix + ":_password"
		}
		if strings.HasSuffix(prefix, "/") {
			prefix = prefix[:len(prefix)-1]
		} else {
			prefix = prefix[:strings.LastIndexByte(prefix, '/')+1]
		}
	}
	return registry.Credential{}, ""
}

func decode(text string) string {
	decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	return string(decoded)
}

func encodedBasic(encoded string) registry.Credential {
	user, password, _ := strings.Cut(decode(encoded), ":")
	return registry.Credential{Header: "Basic " + encoded, Secrets: append(registry.Basic(user, password).Secrets, encoded)}
}

// credentials lets a registry's own credential follow a tarball to any path of the same origin, and no further.
func (s settings) credentials(home registry.Address) func(*url.URL) registry.Credential {
	return func(u *url.URL) registry.Credential {
		atHome := registry.SameOrigin(u, home.URL)
		sameHost := registry.HostPort(u) == registry.HostPort(home.URL)
		downgraded := u.Scheme != "https" && (home.URL.Scheme == "https" || sameHost)
		if !atHome && downgraded {
			// The keys of .npmrc name no scheme, so an http link could otherwise get a token that is meant for https.
			return registry.Credential{}
		}
		if atHome && home.Credential.Header != "" {
			return home.Credential
		}
		credential, key := s.credentialFor(u)
		if key == "" && atHome {
			credential, _ = s.credentialFor(home.URL)
		}
		return credential
	}
}
