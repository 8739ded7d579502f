package bytesize

import "testing"

var sizes = map[string]int64{"1": 1, "2 KB": 2000, "2k": 2048, "1.5MiB": 3 << 19, "16GiB": 16 << 30, "0": 0, "-1": 0, "NaN": 0, "1IB": 0, "9999999TiB": 0}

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
