package cli_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pkgdiff/internal/fixture"
)

const token = "s3cret-token"

var pair = []string{"npm", "sdk", "1.0.0", "1.0.1"}

// stocked publishes two releases, and gives the user a token for their registry.
func stocked(t *testing.T) *world {
	w := newWorld(t)
	w.publish("1.0.0", fixture.Files{"a.js": "old\n"})
	w.publish("1.0.1", fixture.Files{"a.js": "new\n"})
	w.save(".npmrc", []byte(strings.TrimPrefix(w.URL, "http:")+"/:_authToken="+token))
	return w
}

func (w *world) cached() fixture.Files {
	fixture.Files{}.Write(w.home + "/cache")
	return fixture.ReadFolder(w.home + "/cache")
}

func TestFaults(t *testing.T) {
	status := func(code int, retryAfter string) func(http.ResponseWriter, *http.Request, []byte) {
		return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(code)
		}
	}
	half := func(w http.ResponseWriter, body []byte) {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		_, _ = w.Write(body[:len(body)/2])
		w.(http.Flusher).Flush()
	}
	for name, c := range map[string]struct {
		answer  func(http.ResponseWriter, *http.Request, []byte)
		retried bool
		cause   string
	}{
		"429":         {status(429, "0"), true, "answered 429"},
		"503":         {status(503, ""), true, "answered 503"},
		"a long wait": {status(429, "3600"), false, "asks for a wait of 1h"},
		"401":         {status(401, ""), false, "answered 401 Unauthorized (credentials were sent)"},
		"a reset":     {func(w http.ResponseWriter, _ *http.Request, body []byte) { half(w, body); panic(http.ErrAbortHandler) }, true, "broke off"},
		"a stall":     {func(w http.ResponseWriter, r *http.Request, body []byte) { half(w, body); <-r.Context().Done() }, true, "sent nothing for 1s"},
		"wrong bytes": {func(w http.ResponseWriter, _ *http.Request, body []byte) { _, _ = w.Write(body[1:]) }, true, "digest mismatch for sdk-1.0.1.tgz"},
		"a sign-in":   {func(w http.ResponseWriter, _ *http.Request, _ []byte) { fmt.Fprint(w, "<html>Sign in") }, false, "sign-in page"},
	} {
		t.Run(name, func(t *testing.T) {
			w := stocked(t)
			var faults atomic.Int32
			w.Intercept(func(answer http.ResponseWriter, r *http.Request) bool {
				if !strings.HasSuffix(r.URL.Path, "1.0.1.tgz") || faults.Add(-1) < 0 {
					return false
				}
				c.answer(answer, r, w.File(r.URL.Path))
				return true
			})
			pair := slices.Clip(pair)
			if name == "a stall" {
				pair = append(pair, "--timeout", "1s")
			}
			faults.Store(99)
			got := w.run(append(pair, "-v")...)
			w.want(got, 2, c.cause)
			for path, content := range w.cached() {
				if strings.Contains(path, "partial") || strings.Contains(content, `"name":"sdk-1.0.1.tgz","registry"`) || strings.Contains(content+got.stderr, token) {
					t.Errorf("%s should not be in the cache, or the token was shown", path)
				}
			}
			if faults.Store(1); c.retried {
				w.want(w.run(pair...), 0, "+new")
			}
		})
	}
}

func TestARedirectCarriesNoCredential(t *testing.T) {
	w := stocked(t)
	second := fixture.NewRegistry()
	defer second.Close()
	second.Intercept(func(answer http.ResponseWriter, r *http.Request) bool {
		_, _ = answer.Write(w.File(r.URL.Path))
		return true
	})
	w.Intercept(func(answer http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "Bearer "+token {
			t.Errorf("%s came without the token", r.URL)
		}
		http.Redirect(answer, r, second.URL+r.URL.Path, http.StatusFound)
		return true
	})
	w.want(w.run(pair...), 0, "+new")
	requests := second.Requests()
	for _, r := range requests {
		if strings.Contains(fmt.Sprint(r.Header), token) || len(requests) != 3 {
			t.Errorf("the second server saw %v in one of %d requests", r.Header, len(requests))
		}
	}
}

func TestAnEchoedCredentialIsNotKept(t *testing.T) {
	w := stocked(t)
	tarball := fixture.Files{}.Tarball("sdk", "1.0.2")
	w.Publish(map[string]any{"name": "sdk", "version": "1.0.2", "dist": map[string]any{"tarball": w.URL + "/sdk/-/sdk-1.0.2.tgz?token=" + token}}, tarball)
	got := w.run("info", "npm", "sdk", "1.0.2", "-v", "--format", "json")
	if w.want(got, 0, "1.0.2"); strings.Contains(fmt.Sprint(got, w.cached()), token) {
		t.Error("the token was shown or cached")
	}
}

func TestBadAnswers(t *testing.T) {
	w := stocked(t)
	whole := fixture.Files{}.Tarball("sdk", "2.0.0")
	w.Publish(fixture.Manifest(whole), whole[:len(whole)/2])
	w.want(w.run("ls", "npm", "sdk", "2.0.0"), 2, "cut short")
	w.want(w.run("cache", "list"), 0, "0 artifacts")
	w.Intercept(func(answer http.ResponseWriter, _ *http.Request) bool {
		fmt.Fprint(answer, "<form>Log in</form>")
		return true
	})
	w.want(w.run("versions", "npm", "sdk"), 2, "sign-in page")
	w.want(w.run("versions", "pypi", "sdk"), 2, "sign-in page")
	w.Close()
	w.want(w.run("versions", "npm", "sdk"), 2, "cannot reach "+w.URL)
}

func TestTheCache(t *testing.T) {
	w := stocked(t)
	w.want(w.run(pair...), 0, "+new")
	w.Requests()
	if w.run("versions", "npm", "sdk"); w.Requests()[0].Header.Get("If-None-Match") == "" {
		t.Error("metadata was not asked for conditionally")
	}
	for path, content := range w.cached() {
		if info, _ := os.Stat(filepath.Join(w.home, "cache", path)); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		w.save("cache/"+path, []byte(content[:len(content)-2]+"!!"))
	}
	w.want(w.run(pair...), 0, "+new")

	other := fixture.NewRegistry()
	defer other.Close()
	tarball := fixture.Files{"a.js": "staged\n"}.Tarball("sdk", "1.0.1")
	other.Publish(fixture.Manifest(tarball), tarball)
	w.want(w.run("npm", "sdk", "1.0.1", "1.0.1", "--new-registry", other.URL), 0, "+staged")

	w.environ = append(w.environ, "PKGDIFF_CACHE_DIR="+w.save("not-a-folder", nil))
	got := w.run(pair...)
	w.want(got, 0, "+new")
	w.want(got, 0, "working without the cache")
}

func TestTheFirstIndexWithThePackageWins(t *testing.T) {
	w := newWorld(t)
	second := fixture.NewRegistry()
	defer second.Close()
	second.Upload("lib-1.0.tar.gz", fixture.Files{}.Sdist("lib", "1.0"), nil)
	w.environ = append(w.environ, "PIP_EXTRA_INDEX_URL="+second.URL+"/simple")
	w.want(w.run("versions", "pypi", "lib"), 0, "from "+second.URL)
	w.want(w.run("versions", "pypi", "lib", "--offline"), 0, "from "+second.URL)
	w.Intercept(func(answer http.ResponseWriter, _ *http.Request) bool {
		answer.WriteHeader(http.StatusForbidden)
		return true
	})
	w.want(w.run("versions", "pypi", "lib"), 2, "403")
}

func TestACustomAuthorityAndAProxy(t *testing.T) {
	w := stocked(t)
	secure := httptest.NewUnstartedServer(w.Registry)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	w.want(w.run("versions", "npm", "sdk", "--registry", secure.URL), 2, "cannot trust")
	w.environ = append(w.environ, "npm_config_cafile="+w.save("ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	w.want(w.run("versions", "npm", "sdk", "--registry", secure.URL), 0, "1.0.1")
	// The registry answers as the proxy, so the name is never looked up.
	w.environ = append(w.environ, "HTTP_PROXY="+w.URL, "NO_PROXY=other.example.com")
	w.want(w.run("versions", "npm", "sdk", "--registry", "http://registry.example.com"), 0, "1.0.1")
}

// The folder was written by the first format's code, and must never be made again.
func TestACacheOfTheFirstFormatOpens(t *testing.T) {
	w := newWorld(t)
	fixture.ReadFolder("testdata/cache").Write(w.home + "/cache")
	for want, args := range map[string][]string{
		"+new": {"npm", "sdk", "1.0.0", "1.0.1"}, "2 releases": {"versions", "npm", "sdk"},
		"+a = 2": {"pypi", "lib"}, "4 artifacts": {"cache", "list"},
	} {
		w.want(w.run(append(args, "--offline", "--registry", "http://registry.example.com/simple")...), 0, want)
	}
}
