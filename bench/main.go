// Command bench runs pkgdiff beside its peers, and prints Markdown tables of times, ratios and peak memory.
// Its arguments choose among the sections: bun, compiler, sdks, griffe, diff, wheels, start, download, lock, used, scale, lists and large.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

type bench struct {
	// work holds the tools and the packages, and scratch what one run makes.
	work, scratch, binary string
}

func main() {
	work, errWork := filepath.Abs(cmp.Or(os.Getenv("WORK"), ".work"))
	binary, errBinary := filepath.Abs("bin/pkgdiff")
	scratch, errScratch := os.MkdirTemp("", "pkgdiff-bench-")
	check(cmp.Or(errWork, errBinary, errScratch))
	defer os.RemoveAll(scratch)
	b := &bench{work, scratch, binary}
	for _, section := range []struct {
		name string
		run  func()
	}{
		{"bun", b.bun}, {"compiler", b.compiler}, {"sdks", b.largeSDKs}, {"griffe", b.griffe},
		{"diff", b.tarballs}, {"wheels", b.wheels}, {"start", b.start},
		{"download", b.download}, {"lock", b.lock}, {"used", b.usedBy}, {"scale", b.scale}, {"lists", b.lists}, {"large", b.large},
	} {
		if len(os.Args) == 1 || slices.Contains(os.Args, section.name) {
			fmt.Printf("\n## %s\n\n", section.name)
			section.run()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
