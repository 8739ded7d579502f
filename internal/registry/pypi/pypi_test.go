package pypi

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pkgdiff/internal/cache"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/registry"
)

func open(t *testing.T, files fixture.Files, environ ...string) *Registry {
	t.Helper()
	home := t.TempDir()
	fixture.Files{"pip.conf": ""}.With(files).Write(home)
	environ = append(environ, "HOME="+home, "PIP_CONFIG_FILE="+home+"/pip.conf")
	r, err := Open(registry.Setup{Environ: environ, WorkDir: home, Log: func(string, ...any) {}})
	if err != nil {
		t.Fatal(err)
	}
	return r.(*Registry)
}

const (
	pipConf = "# a comment\n[global]\nindex-url = https://wrong.example.com\nextra_index_url:\n    https://me:p%40ss@b.example.com/simple\n    https://c.example.com:8443/simple/\n" +
		"[install]\nIndex-URL = \"https://a.example.com/simple\" ; another\n"
	netrc = "# a comment\nmachine c.example.com\n  login me password \"a b\"\n"
)

func TestPipSettings(t *testing.T) {
	for saving, data := range fixture.Savings(pipConf) {
		r := open(t, fixture.Files{"pip.conf": string(data), ".netrc": string(fixture.Savings(netrc)[saving])})
		if got := fmt.Sprint(r.Addresses("a")); got != "[https://a.example.com/simple/ https://b.example.com/simple/ https://c.example.com:8443/simple/]" {
			t.Errorf("%s: got %s", saving, got)
		}
		for address, want := range map[string]string{
			"https://b.example.com/files/a": registry.Basic("me", "p@ss").Header, "https://c.example.com:8443/a": registry.Basic("me", "a b").Header,
			"https://a.example.com/simple/a": "", "http://b.example.com/simple/a": "", "https://c.example.com:9000/a": "",
		} {
			if target, _ := url.Parse(address); r.config.credential(target).Header != want {
				t.Errorf("%s: %s gets %q", saving, address, r.config.credential(target).Header)
			}
		}
	}
}

func TestNetrc(t *testing.T) {
	for text, want := range map[string]string{
		`machine a login me password "x \"y\""`:                            `[{a me x "y"}]`,
		`machine a user me password x\ y`:                                  "[{a me x y}]",
		"machine a login me password default":                              "[{a me default}]",
		"macdef init\nmachine b\n\ndefault login me account z password #x": "[{ me #x}]",
		"machine a login me password x\nmachine":                           "[{a me x} {  }]",
	} {
		if got := fmt.Sprint(parseNetrc(text)); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestUVSettings(t *testing.T) {
	r := open(t, fixture.Files{"pyproject.toml": `
[tool.uv.sources]
My_Lib = { index = "only" }
[[tool.uv.index]]
name = "only"
url = "https://only.example.com"
explicit = true
[[tool.uv.index]]
name = "my-corp"
url = "https://corp.example.com"
`}, "UV_DEFAULT_INDEX=https://main.example.com", "UV_INDEX_MY_CORP_PASSWORD=secret")
	corp, _ := url.Parse("https://corp.example.com/a")
	if got := fmt.Sprint(r.Addresses("a"), r.Addresses("my-lib")); got != "[https://corp.example.com/ https://main.example.com/] [https://only.example.com/]" ||
		r.config.credential(corp).Header != registry.Basic("", "secret").Header {
		t.Errorf("got %s", got)
	}
}

var pages = []cache.Document{
	{ContentType: "text/html", Body: []byte(`<base href="/base/x/"><A HREF="../My.Lib-1.0%2Bx.tar.gz#sha256=ab" data-yanked>x</A>
		<a href="//files.example.com/my_lib-2.0-1-py3-none-any.whl?a=1&amp;b=2" data-provenance="p">x</a><a href="my_lib_more-3.0.zip">x</a><a href="..">up</a>`)},
	{ContentType: "application/vnd.pypi.simple.v1+json", Body: []byte(`{"meta": {"api-version": "1.9"}, "files": [
		{"filename": "My.Lib-1.0+x.tar.gz", "url": "/base/My.Lib-1.0%2Bx.tar.gz", "hashes": {"md5": "cd", "sha256": "ab"}, "yanked": true},
		{"filename": "my_lib-2.0-1-py3-none-any.whl", "url": "//files.example.com/my_lib-2.0-1-py3-none-any.whl?a=1&b=2", "hashes": {}, "yanked": false, "provenance": "p"}]}`)},
}

func TestBothFormsOfTheSimpleAPI(t *testing.T) {
	for _, page := range pages {
		page.URL = "https://registry.example.com/simple/my-lib/"
		files, err := parseProject(&page)
		got := ""
		for _, release := range group("my-lib", "", files).Releases {
			got += fmt.Sprintln(release.Version, release.Files[0].URL, release.Files[0].Digest, release.Yanked != "", release.Files[0].Provenance)
		}
		if want := "1.0+x https://registry.example.com/base/My.Lib-1.0%2Bx.tar.gz sha256:ab true false\n" +
			"2.0 https://files.example.com/my_lib-2.0-1-py3-none-any.whl?a=1&b=2  false true\n"; err != nil || got != want {
			t.Errorf("%s: got\n%s%v", page.ContentType, got, err)
		}
	}
}

func TestChoose(t *testing.T) {
	for _, c := range [][3]string{
		{"py3-none-any cp39-cp39-aix_ppc sdist", "py3-none-any sdist", "py3-none-any py3-none-any"},
		{"cp39-cp39-aix_ppc sdist", "py3-none-any sdist", "sdist sdist"},
		{"cp39-cp39-aix_ppc cp38-cp38-aix_ppc sdist", "cp310-cp310-aix_ppc cp39-cp39-aix_ppc sdist", "cp39-cp39-aix_ppc cp39-cp39-aix_ppc"},
		{"cp39-cp39-manylinux2014_s390x sdist", "cp39-cp39-manylinux_2_28_s390x sdist", "cp39-cp39-manylinux2014_s390x cp39-cp39-manylinux_2_28_s390x"},
		{"sdist", "py3-none-any", "sdist py3-none-any"},
	} {
		lists := make([][]registry.File, 2)
		for i := range lists {
			for tag := range strings.FieldsSeq(c[i]) {
				lists[i] = append(lists[i], registry.File{Name: strings.Replace("a-1-"+tag+".whl", "-sdist.whl", ".tar.gz", 1), URL: tag})
			}
		}
		if chosen, err := (&Registry{}).Choose(lists, registry.Wish{}); err != nil || chosen[0].URL+" "+chosen[1].URL != c[2] {
			t.Errorf("%s against %s: got %v, %v", c[0], c[1], chosen, err)
		}
	}
}

func FuzzPagesAndNetrc(f *testing.F) {
	f.Add(netrc)
	for _, page := range pages {
		f.Add(string(page.Body))
	}
	f.Fuzz(func(t *testing.T, text string) {
		parseNetrc(text)
		for _, contentType := range []string{"html", "json"} {
			files, _ := parseProject(&cache.Document{URL: "https://registry.example.com/", ContentType: contentType, Body: []byte(text)})
			for _, release := range group("my-lib", "", files).Releases {
				if _, err := (&Registry{}).Choose([][]registry.File{release.Files}, registry.Wish{}); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
