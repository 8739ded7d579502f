package manifest

import (
	"slices"
	"testing"

	"pkgdiff/internal/report"
)

func TestValuesOfOneKeyArePairedByVariant(t *testing.T) {
	of := func(values ...[2]string) *Manifest {
		m := &Manifest{}
		for _, value := range values {
			m.AddAt(1, Entry{Field: Dependencies, Key: "a", Value: value[0], Variant: value[1]})
		}
		return m
	}
	got := Changes(of([2]string{"1", "dev"}, [2]string{"2", "lint"}, [2]string{"3", ""}), of([2]string{"3", ""}, [2]string{"5", "docs"}, [2]string{"4", "dev"}))
	var want []report.ManifestChange
	for _, values := range [][2]string{{"1", "4"}, {"2", ""}, {"", "5"}} {
		want = append(want, report.ManifestChange{Field: Dependencies, Key: "a", Old: values[0], New: values[1]})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
