package npm

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/registry"
)

// namedKey is the setting that holds the registry of a prefix, as in "work:1.0.0".
func namedKey(name string) string { return "named " + name }

func (s settings) addPnpm(setup registry.Setup) error {
	root := cmp.Or(registry.Nearest(setup.WorkDir, "pnpm-workspace.yaml"), projectRoot(setup.WorkDir))
	home := pnpmHome(setup)
	workspacePath, globalPath := filepath.Join(root, "pnpm-workspace.yaml"), filepath.Join(home, "config.yaml")
	workspace, workspaceErr := registry.ReadYAML(workspacePath)
	global, globalErr := registry.ReadYAML(globalPath)
	if err := cmp.Or(workspaceErr, globalErr); err != nil {
		return err
	}
	s.addEnvironment(setup, "pnpm_config_")
	if variable := s["_auth"]; variable.value != "" {
		logins, err := jsontree.Parse(variable.value)
		if err != nil {
			return fmt.Errorf("%s is not valid JSON; correct it", variable.source)
		}
		s.addPnpmLogins(setup, logins, variable.source)
	}
	// As in pnpm, a committed file cannot put a variable, which may be a secret, into an address.
	s.addPnpmFile(workspace, workspacePath, func(text string) string {
		if strings.Contains(text, "${") {
			setup.Warn("ignoring a value in %s that names an environment variable, as pnpm does", workspacePath)
			return ""
		}
		return text
	})
	s.addEnvironment(setup, npmPrefix)
	if err := s.addFiles(setup, filepath.Join(root, ".npmrc")); err != nil {
		return err
	}
	s.addPnpmFile(global, globalPath, func(text string) string { return expand(setup, text) })
	// A login names its scope's registry only where nothing else does.
	logins := settings{}
	logins.addPnpmLogins(setup, global.Get("_auth"), globalPath)
	for key, login := range logins {
		if strings.HasPrefix(key, "//") {
			s.put(key, login)
		}
	}
	err := cmp.Or(s.addFiles(setup, filepath.Join(home, "auth.ini"), filepath.Join(home, "rc"), s.get("npmrc-auth-file")), s.addUserFiles(setup))
	s.fillFrom(logins)
	return err
}

func pnpmHome(setup registry.Setup) string {
	switch chosen := setup.Getenv("PNPM_CONFIG_HOME"); {
	case chosen != "":
		return chosen
	case setup.Getenv("XDG_CONFIG_HOME") != "":
	case runtime.GOOS == "windows":
		return filepath.Join(setup.Getenv("LOCALAPPDATA"), "pnpm", "config")
	case runtime.GOOS == "darwin":
		return filepath.Join(setup.Home(), "Library", "Preferences", "pnpm")
	}
	return filepath.Join(setup.ConfigHome(), "pnpm")
}

// addPnpmFile reads both shapes of "registries": keyed by scope, and keyed by address.
func (s settings) addPnpmFile(file *jsontree.Node, path string, resolve func(string) string) {
	add := func(key, value string) {
		if value = resolve(value); value != "" {
			s.add(key, value, path)
		}
	}
	for _, entry := range file.Get("registries").Items() {
		switch {
		case entry.Key == "default":
			add(routeKey(""), entry.Text())
		case strings.HasPrefix(entry.Key, "@"):
			add(routeKey(entry.Key), entry.Text())
		}
		for _, scope := range entry.Get("scopes").Texts() {
			add(routeKey(scope), entry.Key)
		}
		for _, name := range entry.Get("prefix").Texts() {
			add(namedKey(name), entry.Key)
		}
	}
	for _, entry := range file.Get("namedRegistries").Items() {
		add(namedKey(entry.Key), entry.Text())
	}
	for _, keys := range [][2]string{
		{"registry", "registry"}, {"httpProxy", "proxy"}, {"proxy", "proxy"}, {"httpsProxy", "https-proxy"}, {"noProxy", "noproxy"},
		{"noproxy", "noproxy"}, {"strictSsl", "strict-ssl"}, {"cafile", "cafile"}, {"npmrcAuthFile", "npmrc-auth-file"},
	} {
		add(keys[1], file.Get(keys[0]).Display())
	}
}

// addPnpmLogins reads "_auth", which gives a token for each address and scope.
func (s settings) addPnpmLogins(setup registry.Setup, logins *jsontree.Node, source string) {
	for _, address := range logins.Items() {
		for _, scope := range address.Items() {
			key := hostKey(address.Key)
			if scope.Key != "@" {
				key += ":" + scope.Key
			}
			s.add(key+":_authToken", expand(setup, scope.Get("authToken").Text()), source)
			s.add(routeKey(scope.Key), address.Key, source)
		}
	}
}
