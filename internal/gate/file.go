package gate

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"pkgdiff/internal/nearest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

// FileName is the policy file's name.
const FileName = ".pkgdiff.toml"

// Find looks for the policy in a folder and above it. It passes over the folders of
// the compared packages: a package must not write its own exemptions.
func Find(start string, compared []string) (path string, skipped []string) {
	for folder := start; ; folder = filepath.Dir(folder) {
		path := filepath.Join(folder, FileName)
		if _, err := os.Lstat(path); err == nil {
			if !slices.ContainsFunc(compared, func(root string) bool { return within(folder, root) }) {
				return path, skipped
			}
			skipped = append(skipped, path)
		}
		if folder == filepath.Dir(folder) {
			return "", skipped
		}
	}
}

func within(folder, root string) bool {
	rootInfo, err := os.Stat(root)
	folder, _ = filepath.EvalSymlinks(folder)
	for ; err == nil; folder = filepath.Dir(folder) {
		if info, err := os.Stat(folder); err == nil && os.SameFile(info, rootInfo) {
			return true
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	return false
}

// Load reads a policy file.
func Load(path string) (Policy, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return Policy{}, fmt.Errorf("cannot read the policy: %w", err)
	}
	return Parse(path, text)
}

// Keys lists those at the top of a policy.
func Keys() []string {
	return []string{"fail-on", "min-age", "versioning", "rules", "caveats", "surface", "accept"}
}

// Parse reads a policy's text. Every error names its line.
func Parse(path, text string) (Policy, error) {
	var document map[string]any
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		line := 1
		if syntax := (*toml.DecodeError)(nil); errors.As(err, &syntax) {
			line, _ = syntax.Position()
		}
		return Policy{}, fmt.Errorf("%s:%d: %s", path, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	r := &policyReader{path: path, lines: keyLines(text)}
	var policy Policy
	r.checkKeys("", document, Keys()...)
	if value, given := document["fail-on"]; given {
		policy.FailOn = r.oneOf("fail-on", "mode", value, Modes())
	}
	if value, given := document["min-age"]; given {
		var err error
		policy.MinAge, err = ParseAge(r.text("min-age", value))
		r.fail("min-age", err)
	}
	if value, given := document["versioning"]; given {
		policy.Versioning = r.oneOf("versioning", "versioning", value, Versionings())
	}
	policy.Surface = r.surface(document["surface"])
	policy.Levels.Rules = r.levels(document, "rules", "rule", rule.IDs())
	policy.Levels.Caveats = r.levels(document, "caveats", "caveat", rule.CaveatIDs())
	list, isList := document["accept"].([]any)
	r.require(isList || document["accept"] == nil, "accept", "accept must be a list of tables: write [[accept]]")
	for i, item := range list {
		table, _ := item.(map[string]any)
		policy.Acceptances = append(policy.Acceptances, r.acceptances("accept."+strconv.Itoa(i), table)...)
	}
	return policy, r.err
}

// policyReader keeps the first fault.
type policyReader struct {
	path  string
	lines map[string]int
	err   error
}

func (r *policyReader) place(key string) string {
	for r.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndexByte(key, '.')]
	}
	return fmt.Sprintf("%s:%d", r.path, max(r.lines[key], 1))
}

func (r *policyReader) fail(key string, err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("%s: %w", r.place(key), err)
	}
}

func (r *policyReader) require(holds bool, key, message string) {
	if !holds {
		r.fail(key, errors.New(message))
	}
}

func (r *policyReader) checkKeys(prefix string, table map[string]any, valid ...string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		r.checkPlace(prefix, key)
		r.fail(prefix+key, nearest.Check("key", key, valid))
	}
}

// checkPlace explains a setting that was added at the file's end, and so fell into the last table.
func (r *policyReader) checkPlace(prefix, key string) {
	r.require(prefix == "" || !slices.Contains(Keys(), key), prefix+key, key+" belongs at the top of the file, above the first line in brackets")
}

func (r *policyReader) text(key string, value any) string {
	text, isText := value.(string)
	r.require(isText || value == nil, key, key[strings.LastIndexByte(key, '.')+1:]+" must be text in quotes")
	return text
}

func (r *policyReader) oneOf(key, what string, value any, valid []string) string {
	text := r.text(key, value)
	r.fail(key, nearest.Check(what, text, valid))
	return text
}

// levels reads a table that gives each of some ids a level.
func (r *policyReader) levels(document map[string]any, key, what string, ids []string) map[string]report.Level {
	table, isTable := document[key].(map[string]any)
	r.require(isTable || document[key] == nil, key, key+" must be a table: write ["+key+"]")
	levels := map[string]report.Level{}
	for _, id := range slices.Sorted(maps.Keys(table)) {
		r.checkPlace(key+".", id)
		r.require(key != "rules" || rule.FindCaveat(id) == nil, key+"."+id, id+" is a caveat: put it under [caveats]")
		r.fail(key+"."+id, nearest.Check(what, id, ids))
		r.require(key != "caveats" || table[id] != "off", key+"."+id, `to switch a caveat off, give it the level "breaking"`)
		levels[id] = report.Level(r.oneOf(key+"."+id, "level", table[id], []string{"breaking", "risky", "additive", "info"}))
	}
	return levels
}

func (r *policyReader) surface(value any) (all []*Boundary) {
	table, isTable := value.(map[string]any)
	r.require(isTable || value == nil, "surface", "surface must be a table: write [surface]")
	r.checkKeys("surface.", table, "public", "internal")
	for _, name := range []string{"public", "internal"} {
		key := "surface." + name
		globs, isList := table[name].([]any)
		r.require(isList || table[name] == nil, key, name+` must be a list of globs, such as ["my-sdk/testing", "*.debug*"]`)
		for _, glob := range globs {
			text, _ := glob.(string)
			r.require(text != "", key, "each glob of "+name+" must be text in quotes, and not empty")
			r.require(!slices.ContainsFunc(all, func(b *Boundary) bool { return b.Glob == text && b.IsPublic && name != "public" }), key, text+" is both public and internal; keep one")
			all = append(all, &Boundary{Glob: text, IsPublic: name == "public", Source: r.place(key)})
		}
	}
	return all
}

// acceptances reads one table. Each symbol of a list is an acceptance of its own, so that an unused one is named.
func (r *policyReader) acceptances(key string, table map[string]any) (all []*Acceptance) {
	symbols, isList := table["symbol"].([]any)
	if !isList {
		return []*Acceptance{r.acceptance(key, table)}
	}
	r.require(len(symbols) > 0, key+".symbol", `symbol is empty; write "*" to accept every finding of the rule`)
	for _, symbol := range symbols {
		table["symbol"] = symbol
		all = append(all, r.acceptance(key, table))
	}
	return all
}

func (r *policyReader) acceptance(key string, table map[string]any) *Acceptance {
	r.checkKeys(key+".", table, "rule", "symbol", "package", "reason", "until")
	r.require(table["rule"] != nil, key, "an acceptance needs a rule; pkgdiff rules lists them")
	r.require(table["symbol"] != "", key+".symbol", `symbol is empty; write "*" to accept every finding of the rule`)
	a := &Acceptance{
		Rule:   r.oneOf(key+".rule", "rule", table["rule"], rule.IDs()),
		Symbol: r.text(key+".symbol", table["symbol"]), Package: r.text(key+".package", table["package"]),
		Reason: r.text(key+".reason", table["reason"]), Source: r.place(key),
	}
	if until, given := table["until"]; given {
		text := fmt.Sprint(until)
		a.Until = text[:min(len(text), len(time.DateOnly))]
		_, err := time.Parse(time.DateOnly, a.Until)
		r.require(err == nil, key+".until", "until must be a date, such as 2027-06-30")
	}
	return a
}

// keyLines maps dotted keys, such as accept.0.rule, to their lines.
func keyLines(text string) map[string]int {
	lines, counts, table := map[string]int{}, map[string]int{}, ""
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		expression := parser.Expression()
		key := ""
		if expression.Kind == unstable.KeyValue {
			key = table
		}
		line := 0
		for parts := expression.Key(); parts.Next(); {
			key, line = strings.TrimPrefix(key+"."+string(parts.Node().Data), "."), textfile.LineAt(text, int(parts.Node().Raw.Offset))
			if lines[key] == 0 {
				lines[key] = line
			}
		}
		if expression.Kind == unstable.ArrayTable {
			counts[key]++
			key += "." + strconv.Itoa(counts[key]-1)
			lines[key] = line
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
	return lines
}
