package textfile

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                                    "",
		"é\n":                                 "é\n",
		"a\r\nb\rc":                           "a\nb\nc",
		"\xEF\xBB\xBF":                        "",
		"\xEF\xBB\xBFé\r\n":                   "é\n",
		"\xFF\xFE\xE9\x00\r\x00\n\x00":        "é\n",
		"\xFE\xFF\x00\xE9\xD8\x3D\xDE\x00":    "é😀",
		"\xFF\xFEa\x00b":                      "a\uFFFD",
		"# Jos\xE9\nname = \"é\"":             "# Jos\uFFFD\nname = \"é\"",
		"\xEF\xBB\xBF# Jos\xE9\nname = \"é\"": "# Jos\uFFFD\nname = \"é\"",
		"\xFF\xFE" + strings.Repeat("\xAC\x20\x3D\xD8\x00\xDE", 5000): strings.Repeat("€😀", 5000),
	} {
		if got := Decode([]byte(data)); got != want {
			t.Errorf("%.40q: got %.40q", data, got)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	data := []byte(strings.Repeat("export declare function f(name: string): void;\n", 20000))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Decode(data)
	}
}
