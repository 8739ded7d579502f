package pypi

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"pkgdiff/internal/registry"
)

// loadPipenv lists the Pipfile's sources in their order.
func loadPipenv(setup registry.Setup, root string) (s sources, err error) {
	var file struct {
		Source []struct {
			Name, URL string
			VerifySSL any `toml:"verify_ssl"`
		}
	}
	var categories map[string]any
	path := cmp.Or(setup.Getenv("PIPENV_PIPFILE"), filepath.Join(root, "Pipfile"))
	if err := cmp.Or(registry.ReadTOML(path, &file), registry.ReadTOML(path, &categories)); err != nil {
		return s, err
	}
	if setup.Getenv("PIPENV_DONT_LOAD_ENV") == "" {
		setup = setup.WithDotEnv(cmp.Or(setup.Getenv("PIPENV_DOTENV_LOCATION"), filepath.Join(root, ".env")))
	}
	for _, source := range file.Source {
		d := declared{setting: setting{expandVariables(setup, source.URL), path}, name: source.Name, passedOver: forbidden(), unverified: source.VerifySSL == false}
		if strings.TrimSuffix(d.value, "/") == publicIndex().value {
			// Nearly every Pipfile names the public index, which a mirror of pip's then stands in for.
			d.setting = setting{setup.Getenv("PIPENV_PYPI_MIRROR"), "PIPENV_PYPI_MIRROR"}
		}
		s.indexes = append(s.indexes, d)
	}
	for _, category := range categories {
		packages, _ := category.(map[string]any)
		for name, dependency := range packages {
			s.pinFrom(name, dependency, "index")
		}
	}
	return s, nil
}

// expandVariables replaces $NAME and ${NAME} in an address. A user or password that one gives may hold any character.
func expandVariables(setup registry.Setup, address string) string {
	expand := func(text string, escape func(string) string) string {
		return os.Expand(text, func(name string) string {
			if value, isSet := setup.LookupEnv(name); isSet {
				return escape(value)
			}
			return escape("$" + name)
		})
	}
	at := strings.LastIndexByte(address, '@') + 1
	return expand(address[:at], escapeLogin) + expand(address[at:], func(text string) string { return text })
}

// escapeLogin leaves alone what is percent-encoded already, and a colon, which may part a user from a password.
func escapeLogin(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.NewReplacer("+", "%20", "%3A", ":").Replace(url.QueryEscape(text))
}
