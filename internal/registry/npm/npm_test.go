package npm

import (
	"net/url"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/registry"
)

func open(t *testing.T, project []byte, environ ...string) *Registry {
	t.Helper()
	home := t.TempDir()
	fixture.Files{".npmrc": "registry=https://user.example.com\n@u:registry=https://user.example.com/u", "app/package.json": "{}", "app/.npmrc": string(project)}.Write(home)
	quiet := func(string, ...any) {}
	r, err := Open(registry.Setup{Environ: append(environ, "HOME="+home), WorkDir: home + "/app/src", Log: quiet, Warn: quiet})
	if err != nil {
		t.Fatal(err)
	}
	return r.(*Registry)
}

const npmrc = `; a comment
registry = "https://registry.example.com/npm" # another
@s:registry='https://registry.example.com:8443/s/'
//registry.example.com/npm/:_authToken=${TOKEN}${UNSET?}
//registry.example.com:8443/:username=me
//registry.example.com:8443/:_password=cGFzcw==
//registry.example.com:8443/s/special/:_auth="YTpi"
`

func TestSettings(t *testing.T) {
	for saving, data := range fixture.Savings(npmrc) {
		r := open(t, data, "TOKEN=secret")
		for _, c := range [][4]string{
			{"a", "https://registry.example.com/npm/", "https://registry.example.com:443/npm/a", "Bearer secret"},
			{"a", "https://registry.example.com/npm/", "https://registry.example.com/files/a.tgz", "Bearer secret"},
			{"a", "https://registry.example.com/npm/", "http://registry.example.com/npm/a.tgz", ""},
			{"a", "https://registry.example.com/npm/", "https://files.registry.example.com/npm/a.tgz", ""},
			{"@s/a", "https://registry.example.com:8443/s/", "https://registry.example.com:8443/s/a", "Basic bWU6cGFzcw=="},
			{"@s/a", "https://registry.example.com:8443/s/", "https://registry.example.com:8443/s/special/a", "Basic YTpi"},
			{"@u/a", "https://user.example.com/u/", "https://user.example.com/u/a", ""},
		} {
			target, _ := url.Parse(c[2])
			if home, header := r.Addresses(c[0])[0], r.settings.credentials(r.address(c[0]))(target).Header; home != c[1] || header != c[3] {
				t.Errorf("%s: %s at %s: got %s and %q", saving, c[0], c[2], home, header)
			}
		}
	}
}

func TestTheEnvironmentWinsInAnyLetterCase(t *testing.T) {
	if got := open(t, []byte(npmrc), "NPM_CONFIG_Registry=https://env.example.com").Addresses("a")[0]; got != "https://env.example.com/" {
		t.Errorf("got %s", got)
	}
}

func TestATarballOnThePublicRegistryIsRewritten(t *testing.T) {
	home, _ := url.Parse("https://registry.example.com/mirror/")
	public := open(t, nil, "npm_config_userconfig=absent").Addresses("a")[0]
	pkg, err := parsePackument("a", home, []byte(`{"versions": {"1.0.0": {"dist": {"shasum": "ab", "tarball": "`+public+`a/-/a-1.0.0.tgz"}}}}`))
	if err != nil || pkg.Releases[0].Files[0].URL != home.String()+"a/-/a-1.0.0.tgz" || pkg.Releases[0].Files[0].Digest != "sha1:ab" {
		t.Errorf("got %+v, %v", pkg.Releases[0].Files, err)
	}
}

func FuzzSettingsAndPackuments(f *testing.F) {
	f.Add(npmrc)
	f.Add(`{"dist-tags": {"latest": "1.0.0"}, "time": {"unpublished": {}}, "versions": {"1.0.0": {"deprecated": true, "dist": {"integrity": "sha512-AA sha1-AA"}}}}`)
	home, _ := url.Parse("https://registry.example.com/")
	f.Fuzz(func(t *testing.T, text string) {
		for key := range parseNpmrc(text) {
			expand(registry.Setup{}, key)
		}
		if pkg, err := parsePackument("a", home, []byte(text)); err == nil && !strings.Contains(text, "{") {
			t.Errorf("%q gave %+v", text, pkg)
		}
	})
}
