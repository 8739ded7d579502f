package bytesize

import "testing"

// sizes has 0 for a text that is refused.
var sizes = map[string]int64{
	"1": 1, "7b": 7, "2 KB": 2000, "2k": 2048, "3M": 3 << 20, "1g": 1 << 30, "1T": 1 << 40, "5mb": 5e6, "1.5MiB": 3 << 19, "16GiB": 16 << 30, "1e9": 1e9,
	"": 0, "0": 0, "-1": 0, "NaN": 0, "1I": 0, "1IB": 0, "1,5GB": 0, "9999999TiB": 0,
}

func TestFormat(t *testing.T) {
	for size, want := range map[int64]string{1023: "1023 B", 1024: "1 KiB", 25 << 19: "12.5 MiB", -1536: "-1.5 KiB"} {
		if got := Format(size); got != want {
			t.Errorf("%d: got %s", size, got)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range sizes {
		if got, err := Parse(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range sizes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, err := Parse(text)
		if err != nil || size >= 1<<49 {
			return
		}
		if again, err := Parse(Format(size)); size < 1 || err != nil || max(again-size, size-again) > size/20 {
			t.Errorf("%q is %d, which prints as %s", text, size, Format(size))
		}
	})
}
