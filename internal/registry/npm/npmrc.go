package npm

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"pkgdiff/internal/registry"
)

type setting struct {
	value, source string
	// credential is a registry's own, where an installer keeps the two together.
	credential registry.Credential
}

const npmPrefix = "npm_config_"

// settings is an installer's configuration, by npm's keys. The first layer to give a key wins.
type settings map[string]setting

func (s settings) get(key string) string { return s[key].value }

func (s settings) add(key, value, source string) { s.put(key, setting{value: value, source: source}) }

func (s settings) put(key string, value setting) {
	if _, taken := s[key]; !taken {
		s[key] = value
	}
}

func (s settings) fillFrom(lower settings) {
	for key, value := range lower {
		s.put(key, value)
	}
}

func (s settings) addNpm(setup registry.Setup) error {
	s.addEnvironment(setup, npmPrefix)
	return cmp.Or(s.addFiles(setup, filepath.Join(projectRoot(setup.WorkDir), ".npmrc")), s.addUserFiles(setup))
}

// addUserFiles reads the user's .npmrc, and then the global one.
func (s settings) addUserFiles(setup registry.Setup) error {
	if err := s.addFiles(setup, cmp.Or(s.get("userconfig"), filepath.Join(setup.Home(), ".npmrc"))); err != nil {
		return err
	}
	global := s.get("globalconfig")
	if prefix := cmp.Or(s.get("prefix"), setup.Getenv("PREFIX"), nodePrefix(setup)); global == "" && prefix != "" {
		global = filepath.Join(prefix, "etc", "npmrc")
	}
	return s.addFiles(setup, global)
}

// addEnvironment goes backwards, since the last of two spellings wins.
func (s settings) addEnvironment(setup registry.Setup, prefix string) {
	for i := len(setup.Environ) - 1; i >= 0; i-- {
		name, value, _ := strings.Cut(setup.Environ[i], "=")
		if value == "" || !strings.HasPrefix(strings.ToLower(name), prefix) {
			continue
		}
		key := name[len(prefix):]
		if key != "" && !strings.HasPrefix(key, "//") {
			key = strings.ToLower(key[:1] + strings.ReplaceAll(key[1:], "_", "-"))
		}
		s.add(key, expand(setup, value), name)
	}
}

func (s settings) addFiles(setup registry.Setup, paths ...string) error {
	for _, path := range paths {
		text, err := registry.ReadSettings(setup.ExpandHome(path))
		if err != nil {
			return err
		}
		for key, value := range parseNpmrc(text) {
			s.add(expand(setup, key), expand(setup, value), path)
		}
	}
	return nil
}

// parseNpmrc reads the top level of the file. The items of a list are joined by newlines.
// gopkg.in/ini.v1 cannot stand in: npm reads a quoted value as JSON, and a backtick as plain text.
func parseNpmrc(text string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			break
		}
		key, value, _ := strings.Cut(line, "=")
		key, value = unquote(key), unquote(value)
		if strings.HasSuffix(key, "[]") {
			values[key[:len(key)-2]] += value + "\n"
		} else if key != "" {
			values[key] = value
		}
	}
	return values
}

// unquote reads a quoted text whole, and an unquoted one up to a comment.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		var decoded string
		if json.NewDecoder(strings.NewReader(text)).Decode(&decoded) == nil {
			return decoded
		}
		if end := strings.LastIndexByte(text, text[0]); end > 0 {
			return text[1:end]
		}
	}
	var plain strings.Builder
	for i := 0; i < len(text) && text[i] != ';' && text[i] != '#'; i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(`\;#`, text[i+1]) >= 0 {
			i++
		}
		plain.WriteByte(text[i])
	}
	return strings.TrimSpace(plain.String())
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\?)\$\{([^${}?:-]+)(\?|:?-)?([^${}]*)\}`) })

// expand leaves an unset ${VAR} as it is, and makes an unset ${VAR?} empty.
// As in pnpm and Yarn, ${VAR-text} stands for text where VAR is unset, and ${VAR:-text} where it is empty too.
func expand(setup registry.Setup, text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return variable().ReplaceAllStringFunc(text, func(reference string) string {
		parts := variable().FindStringSubmatch(reference)
		escape, name, operator, fallback := parts[1], parts[2], parts[3], parts[4]
		value, isSet := setup.LookupEnv(name)
		switch whole, isWholeName := setup.LookupEnv(name + operator + fallback); {
		case escape != "":
			return reference[1:]
		case isWholeName:
			return whole
		case isSet && (value != "" || operator != ":-"):
			return value
		case operator != "":
			return fallback
		}
		return reference
	})
}

// nodePrefix is where npm looks for its global settings: beside the node on the path.
func nodePrefix(setup registry.Setup) string {
	if appData := setup.Getenv("APPDATA"); appData != "" {
		return filepath.Join(appData, "npm")
	}
	for _, folder := range filepath.SplitList(setup.Getenv("PATH")) {
		if node, err := filepath.EvalSymlinks(filepath.Join(folder, "node")); err == nil {
			return filepath.Dir(filepath.Dir(node))
		}
	}
	return ""
}
