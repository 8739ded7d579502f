package jsontree

import (
	"strings"
	"testing"
)

func TestYAMLReadsAsJSON(t *testing.T) {
	root, err := ParseEither("file", `# A comment.
base: &base {type: string, plain: True}
zone:
  <<: *base
  type: integer
  default: 0x10
  secret: yes
  enum: [yes, "1", 1.5, ~, 2020-01-01]
---
`)
	if err != nil {
		t.Fatal(err)
	}
	zone := root.Get("zone")
	for key, want := range map[string]string{"type": `"integer"`, "plain": "true", "default": "16", "enum": `["yes", "1", 1.5, null, "2020-01-01"]`} {
		if got := zone.Get(key).Source(); got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
	if zone.Line != 3 || zone.Get("default").Line != 6 || !zone.Get("secret").True() {
		t.Errorf("lines %d and %d, secret %t", zone.Line, zone.Get("default").Line, zone.Get("secret").True())
	}
}

func TestFaultyYAML(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'm'; c++ {
		bomb += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+", ", 8) + "]\n"
	}
	for text, want := range map[string]string{
		"a: 1\n\tb: 2\n": "line 2", "a: 1\n---\nb: 2\n": "second document", "a: &a [*a]\n": "aliases", bomb: "aliases", "": "empty",
	} {
		if _, err := ParseEither("schema.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
