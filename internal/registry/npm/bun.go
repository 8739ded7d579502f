package npm

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"pkgdiff/internal/registry"
)

// bunfig gives each registry as an address, or as a table with an address and a login.
type bunfig struct {
	Install struct {
		Registry any
		Scopes   map[string]any
		Cafile   string
	}
}

func (s settings) addBun(setup registry.Setup) error {
	root := projectRoot(setup.WorkDir)
	variables := setup.WithDotEnv(filepath.Join(root, ".env")).WithDotEnv(filepath.Join(root, ".env.local"))
	s.addEnvironment(setup, "bun_config_")
	s.addEnvironment(setup, npmPrefix)
	user := cmp.Or(setup.Getenv("XDG_CONFIG_HOME"), setup.Home())
	for _, path := range []string{filepath.Join(root, "bunfig.toml"), filepath.Join(user, ".bunfig.toml"), filepath.Join(setup.Home(), ".bunfig.toml")} {
		var file bunfig
		if err := registry.ReadTOML(path, &file); err != nil {
			return err
		}
		s.addBunRoute(variables, "", file.Install.Registry, path)
		for scope, entry := range file.Install.Scopes {
			s.addBunRoute(variables, scope, entry, path)
		}
		if file.Install.Cafile != "" {
			s.add("cafile", file.Install.Cafile, path)
		}
	}
	err := cmp.Or(s.addFiles(variables, filepath.Join(root, ".npmrc")), s.addUserFiles(variables))
	if token := setup.Getenv("BUN_CONFIG_TOKEN", "NPM_CONFIG_TOKEN"); token != "" && s.get("registry") != "" {
		route := s["registry"]
		route.credential = registry.Bearer(token)
		s["registry"] = route
	}
	return err
}

func (s settings) addBunRoute(setup registry.Setup, scope string, entry any, path string) {
	table, isTable := entry.(map[string]any)
	if !isTable {
		table = map[string]any{"url": entry}
	}
	// A variable stands for a whole value, so a "$" inside a password is itself.
	field := func(key string) string {
		text, _ := table[key].(string)
		if strings.HasPrefix(text, "$") {
			return cmp.Or(os.Expand(text, func(name string) string { return setup.Getenv(name) }), text)
		}
		return text
	}
	route := setting{value: field("url"), source: path}
	if scope != "" {
		route.value = cmp.Or(route.value, s.get("registry"))
	}
	if address, err := url.Parse(route.value); err == nil && address.User != nil && address.User.Username() == "" {
		token, _ := address.User.Password()
		route.credential = registry.Bearer(token)
	}
	switch {
	case field("token") != "":
		route.credential = registry.Bearer(field("token"))
	case field("username") != "":
		route.credential = registry.Basic(field("username"), field("password"))
	}
	if route.value != "" {
		s.put(routeKey(scope), route)
	}
}
