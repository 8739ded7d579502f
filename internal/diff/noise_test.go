package diff

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestASourceMapIsNoiseOnlyIfItIsValid(t *testing.T) {
	for _, before := range []string{"", `\`, `\\`, `\u`, `\u00a`, `","file":"`} {
		for _, padding := range []string{"", strings.Repeat("A,", longString)} {
			for c := range 256 {
				whole := []byte(`{"version":3,"mappings":"` + padding + before + string([]byte{byte(c)}) + padding + `"}`)
				for _, text := range [][]byte{whole, whole[:len(whole)-2-len(padding)]} {
					if isSourceMap(text) != json.Valid(text) {
						t.Errorf("%q is taken wrongly", text)
					}
				}
			}
		}
	}
}

func TestALongKeyIsNotOneOfASourceMap(t *testing.T) {
	if isSourceMap([]byte(`{"version":3,"mappings":"","` + strings.Repeat("k", longString) + `":1}`)) {
		t.Error("other data passes for a source map")
	}
}
