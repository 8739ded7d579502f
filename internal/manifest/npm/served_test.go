package npm

import (
	"fmt"
	"testing"
)

func TestARegistryMayLeaveScriptsOut(t *testing.T) {
	packed := Parse([]byte(`{"name": "a", "version": "1.0.0", "scripts": {"postinstall": "node x"}}`))
	for fields, want := range map[string]int{
		`"_id": "a@1.0.0"`: 0, `"keywords": ["scripts"]`: 0, `"scripts": {"postinstall": "node x"}`: 0,
		`"scripts": {}`: 1, `"_npmUser": {"name": "me"}`: 1, `"_nodeVersion": "22.0.0"`: 1,
	} {
		if got := Disagreements([]byte(`{"name": "a", "version": "1.0.0", `+fields+`}`), packed); len(got) != want {
			t.Errorf("%s: got %v", fields, got)
		}
	}
}

func TestPublishingRewritesGitAddresses(t *testing.T) {
	manifest := func(wanted string) []byte {
		return fmt.Appendf(nil, `{"name": "a", "version": "1.0.0", "dependencies": {"b": %q}}`, wanted)
	}
	for _, c := range []struct {
		packed, served string
		agree          bool
	}{
		{"me/b#v1", "github:me/b#v1", true},
		{"https://github.com/me/b#v1", "git+https://github.com/me/b.git#v1", true},
		{"https://www.github.com/me/b/tree/v1", "git+https://github.com/me/b.git#v1", true},
		{"git://github.com/me/b#v1", "git://github.com/me/b.git#v1", true},
		{"git@gitlab.com:me/b.git", "git+ssh://git@gitlab.com/me/b.git", true},
		{"git+ssh://git@bitbucket.org:me/b.git#v1", "git+ssh://git@bitbucket.org/me/b.git#v1", true},
		{"me/b#v1", "github:me/b#v2", false},
		{"me/b", "github:you/b", false},
		{"me/b", "gitlab:me/b", false},
		{"me/b", "git+https://github.com@example.com/me/b.git", false},
		{"https://example.com/b", "git+https://example.com/b.git", false},
		{"^1.0.0", "github:me/b", false},
	} {
		if got := Disagreements(manifest(c.served), Parse(manifest(c.packed))); (len(got) == 0) != c.agree {
			t.Errorf("%s served as %s: got %v", c.packed, c.served, got)
		}
	}
}
