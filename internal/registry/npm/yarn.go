package npm

import (
	"cmp"
	"encoding/base64"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/registry"
)

// addYarn tells Yarn classic from its successors by the lockfile, and else by the name of the settings file.
func (s settings) addYarn(setup registry.Setup) error {
	folders := append(registry.Upwards(setup.WorkDir), setup.Home())
	root := cmp.Or(registry.Nearest(setup.WorkDir, "yarn.lock"), projectRoot(setup.WorkDir))
	lock, _ := registry.ReadSettings(filepath.Join(root, "yarn.lock"))
	isBerry := strings.Contains(lock, "__metadata:")
	if strings.TrimSpace(lock) == "" {
		isBerry = slices.ContainsFunc(folders, func(folder string) bool { return registry.Holds(folder, ".yarnrc.yml") })
	}
	if isBerry {
		return s.addBerry(setup.WithDotEnv(filepath.Join(root, ".env.yarn")), folders)
	}
	return s.addClassic(setup, folders)
}

// addClassic reads the files of every folder above the project. All of npm's come before Yarn's own.
func (s settings) addClassic(setup registry.Setup, folders []string) error {
	s.addEnvironment(setup, npmPrefix)
	s.addEnvironment(setup, "yarn_")
	for _, folder := range folders {
		if err := s.addFiles(setup, filepath.Join(folder, ".npmrc")); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, ".yarnrc")
		text, err := registry.ReadSettings(path)
		if err != nil {
			return err
		}
		for _, line := range slices.Backward(strings.Split(text, "\n")) {
			if words := strings.Fields(line); len(words) > 1 {
				key := unquote(strings.TrimSuffix(words[0], ":"))
				s.add(key, expand(setup, unquote(strings.TrimSpace(line)[len(words[0]):])), path)
			}
		}
	}
	return s.addUserFiles(setup)
}

// berry is Yarn's settings, merged. A nested key is its parts with spaces between them.
type berry struct{ settings }

func (s settings) addBerry(setup registry.Setup, folders []string) error {
	b := berry{settings{}}
	for key, variable := range map[string]string{
		"npmRegistryServer": "YARN_NPM_REGISTRY_SERVER", "npmAuthToken": "YARN_NPM_AUTH_TOKEN", "npmAuthIdent": "YARN_NPM_AUTH_IDENT",
		"httpProxy": "YARN_HTTP_PROXY", "httpsProxy": "YARN_HTTPS_PROXY", "httpsCaFilePath": "YARN_HTTPS_CA_FILE_PATH", "enableStrictSsl": "YARN_ENABLE_STRICT_SSL",
	} {
		if value := setup.Getenv(variable); value != "" {
			b.add(key, value, variable)
		}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, cmp.Or(setup.Getenv("YARN_RC_FILENAME"), ".yarnrc.yml"))
		file, err := registry.ReadYAML(path)
		if err != nil {
			return err
		}
		b.addFile(setup, file, path)
	}
	b.translate(s)
	// Yarn reads nothing of npm's, so those settings route a package only where Yarn's do not.
	npm := settings{}
	err := npm.addNpm(setup)
	if s.get("registry") != "" {
		maps.DeleteFunc(npm, func(key string, _ setting) bool { return strings.HasSuffix(key, ":registry") })
	}
	s.fillFrom(npm)
	return err
}

func (b berry) addFile(setup registry.Setup, file *jsontree.Node, path string) {
	addAll := func(prefix string, table *jsontree.Node) {
		for _, item := range table.Items() {
			if item.Is(jsontree.String) || item.Is(jsontree.Literal) && item.Source() != "null" {
				b.add(prefix+item.Key, expand(setup, item.Display()), path)
			}
		}
	}
	addAll("", file)
	for _, scope := range file.Get("npmScopes").Items() {
		addAll("@"+strings.TrimPrefix(scope.Key, "@")+" ", scope)
	}
	for _, address := range file.Get("npmRegistries").Items() {
		addAll(hostKey(expand(setup, address.Key))+" ", address)
	}
}

// login is the credential that one table of the settings gives, if any.
func (b berry) login(prefix string) registry.Credential {
	token, identity := b.get(prefix+"npmAuthToken"), b.get(prefix+"npmAuthIdent")
	switch {
	case token != "":
		return registry.Bearer(token)
	case strings.Contains(identity, ":"):
		return encodedBasic(base64.StdEncoding.EncodeToString([]byte(identity)))
	case identity != "":
		return encodedBasic(identity)
	}
	return registry.Credential{}
}

func (b berry) translate(into settings) {
	for key, entry := range b.settings {
		table, _, isNested := strings.Cut(key, " ")
		switch {
		case isNested && strings.HasPrefix(table, "@"):
			b.route(into, table, table+" ")
		case isNested && strings.HasPrefix(table, "//"):
			scheme, secret, _ := strings.Cut(b.login(table+" ").Header, " ")
			if name := map[string]string{"Bearer": ":_authToken", "Basic": ":_auth"}[scheme]; name != "" {
				into.add(table+name, secret, entry.source)
			}
		}
	}
	b.route(into, "", "")
	for own, key := range map[string]string{"httpProxy": "proxy", "httpsProxy": "https-proxy", "enableStrictSsl": "strict-ssl"} {
		if b.get(own) != "" {
			into.put(key, b.settings[own])
		}
	}
	if file := cmp.Or(b.settings["httpsCaFilePath"].value, b.settings["caFilePath"].value); file != "" {
		source := cmp.Or(b.settings["httpsCaFilePath"].source, b.settings["caFilePath"].source)
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(source), file)
		}
		into.add("cafile", file, source)
	}
}

// route gives a scope its registry, with its own login, or else the registry's, or else the general one.
func (b berry) route(into settings, scope, prefix string) {
	route := b.settings[prefix+"npmRegistryServer"]
	if route.value == "" {
		route = b.settings["npmRegistryServer"]
	}
	if route.value == "" {
		return
	}
	tables := []string{hostKey(route.value) + " ", ""}
	if scope != "" {
		tables = slices.Insert(tables, 0, prefix)
	}
	for _, table := range tables {
		if route.credential = b.login(table); route.credential.Header != "" {
			break
		}
	}
	into.put(routeKey(scope), route)
}
