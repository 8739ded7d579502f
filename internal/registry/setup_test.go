package registry

import "testing"

func TestOnlyWindowsIgnoresTheCaseOfAVariable(t *testing.T) {
	if !sameVariable("windows", "Path", "PATH") || sameVariable("linux", "Path", "PATH") {
		t.Error("the names are matched wrongly")
	}
}
