package diff

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestASourceMapIsNoiseOnlyIfItIsValid(t *testing.T) {
	for column := range 20 {
		for c := range 256 {
			text := []byte(`{"version":3,"mappings":"` + strings.Repeat("A", column) + string([]byte{byte(c)}) + strings.Repeat("A,", 9) + `"}`)
			if isSourceMap(text) != json.Valid(text) {
				t.Errorf("%q is taken wrongly", text)
			}
		}
	}
}
