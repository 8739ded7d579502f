package render

import "testing"

func TestASentenceSetsOnlyItsCodeInCode(t *testing.T) {
	for message, want := range map[string]string{
		"renamed in the SDK, from sdk/v4 to sdk/v5":             "renamed in the SDK, from `sdk/v4` to `sdk/v5`",
		"no overload takes the calls of (make: T[], own = ...)": "no overload takes the calls of `(make: T[], own = ...)`",
		"needs Python >=3.10":                                   "needs Python `>=3.10`",
	} {
		if got := sentence(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
