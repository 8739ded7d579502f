package npm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"pkgdiff/internal/registry"
	"pkgdiff/internal/textfile"
)

type setting struct{ value, source string }

// settings is npm's configuration. The first layer to give a key wins.
type settings map[string]setting

func (s settings) get(key string) string { return s[key].value }

func (s settings) add(key, value, source string) {
	if _, taken := s[key]; !taken {
		s[key] = setting{value, source}
	}
}

func loadSettings(setup registry.Setup) (settings, error) {
	s := settings{}
	s.addEnvironment(setup)
	if err := s.addFile(setup, filepath.Join(projectRoot(setup.WorkDir), ".npmrc")); err != nil {
		return nil, err
	}
	if err := s.addFile(setup, cmp.Or(s.get("userconfig"), filepath.Join(setup.Home(), ".npmrc"))); err != nil {
		return nil, err
	}
	global := s.get("globalconfig")
	if prefix := cmp.Or(s.get("prefix"), setup.Getenv("PREFIX"), nodePrefix(setup)); global == "" && prefix != "" {
		global = filepath.Join(prefix, "etc", "npmrc")
	}
	return s, s.addFile(setup, global)
}

// addEnvironment goes backwards, since the last of two spellings wins.
func (s settings) addEnvironment(setup registry.Setup) {
	const prefix = "npm_config_"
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

func (s settings) addFile(setup registry.Setup, path string) error {
	text, err := textfile.Read(setup.ExpandHome(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot read npm's settings: %w", err)
	}
	for key, value := range parseNpmrc(text) {
		s.add(expand(setup, key), expand(setup, value), path)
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

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\?)\$\{([^${}?]+)(\??)\}`) })

// expand leaves an unset ${VAR} as it is, and makes an unset ${VAR?} empty.
func expand(setup registry.Setup, text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return variable().ReplaceAllStringFunc(text, func(reference string) string {
		parts := variable().FindStringSubmatch(reference)
		if parts[1] != "" {
			return reference[1:]
		}
		if value, set := setup.LookupEnv(parts[2]); set || parts[3] != "" {
			return value
		}
		return reference
	})
}

// projectRoot is the nearest folder with a package.json or node_modules, or the workspace that holds it.
func projectRoot(start string) string {
	root := ""
	for folder := start; ; folder = filepath.Dir(folder) {
		text, err := textfile.Read(filepath.Join(folder, "package.json"))
		var project struct{ Workspaces json.RawMessage }
		if json.Unmarshal([]byte(text), &project) == nil && project.Workspaces != nil {
			return folder
		}
		if _, noModules := os.Stat(filepath.Join(folder, "node_modules")); root == "" && (err == nil || noModules == nil) {
			root = folder
		}
		if folder == filepath.Dir(folder) {
			return cmp.Or(root, start)
		}
	}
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
