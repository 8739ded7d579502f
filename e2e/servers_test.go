//go:build e2e

package e2e

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pkgdiff/internal/fixture"
)

const password = "loopback-password"

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func (u *user) serve(address string, args ...string) {
	server := u.command(args...)
	if err := server.Start(); err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _ = server.Wait() })
	for range 1200 {
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	u.Fatalf("%s did not start", args)
}

// verdaccio has no uplink. Its @private scope needs a token.
type verdaccio struct {
	*testing.T
	url, token string
}

func startVerdaccio(t *testing.T) *verdaccio {
	u, address := newUser(t, nowhere), freeAddress(t)
	config := fixture.Save(u.home, "config.yaml", []byte(`
storage: ./storage
auth: {htpasswd: {file: ./htpasswd}}
max_body_size: 100mb
uplinks: {}
web: {enable: false}
packages:
  "@private/*": {access: $authenticated, publish: $authenticated}
  "**": {access: $all, publish: $authenticated}
log: {type: stdout, level: fatal}
`))
	u.serve(address, "node", nodeTool("verdaccio/bin/verdaccio"), "--config", config, "--listen", address)
	v := &verdaccio{T: t, url: "http://" + address}
	v.token = decode[struct{ Token string }](t, v.put("/-/user/org.couchdb.user:tester", map[string]any{"name": "tester", "password": password})).Token
	return v
}

func (v *verdaccio) put(path string, document any) string {
	body, _ := json.Marshal(document)
	request, _ := http.NewRequestWithContext(v.Context(), http.MethodPut, v.url+path, bytes.NewReader(body))
	if request.Header.Set("Content-Type", "application/json"); v.token != "" {
		request.Header.Set("Authorization", "Bearer "+v.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		v.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		v.Fatalf("PUT %s: %s", path, answer)
	}
	return string(answer)
}

// stock publishes over HTTP, so that no package's publishConfig can send it elsewhere.
func (v *verdaccio) stock(tarball []byte, tag string) {
	manifest := fixture.Manifest(tarball)
	name, version := manifest["name"].(string), manifest["version"].(string)
	file, sum := filepath.Base(name)+"-"+version+".tgz", sha512.Sum512(tarball)
	manifest["dist"] = map[string]any{
		"tarball": v.url + "/" + name + "/-/" + file, "shasum": fmt.Sprintf("%x", sha1.Sum(tarball)), "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
	}
	v.put("/"+strings.Replace(name, "/", "%2f", 1), map[string]any{
		"name": name, "dist-tags": map[string]any{tag: version}, "versions": map[string]any{version: manifest},
		"_attachments": map[string]any{file: map[string]any{"data": tarball, "length": len(tarball)}},
	})
}

func (v *verdaccio) npmrc() string {
	return "@private:registry=" + v.url + "\n" + strings.TrimPrefix(v.url, "http:") + "/:_authToken=" + v.token + "\n"
}

// startPypiserver serves a folder. With protected, every request needs the password.
func startPypiserver(t *testing.T, protected bool) (url, folder string) {
	u, address := newUser(t, nowhere), freeAddress(t)
	folder = t.TempDir()
	host, port, _ := net.SplitHostPort(address)
	access := []string{"-a", ".", "-P", "."}
	if sum := sha1.Sum([]byte(password)); protected {
		access = []string{"-a", "update,download,list", "-P", fixture.Save(u.home, "htpasswd", []byte("tester:{SHA}"+base64.StdEncoding.EncodeToString(sum[:])+"\n"))}
	}
	u.serve(address, append([]string{pythonTool("pypi-server"), "run", "-i", host, "-p", port, "--disable-fallback", folder}, access...)...)
	return "http://" + address, folder
}
