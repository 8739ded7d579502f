// Command pkgdiff shows what changed between two releases of a package.
package main

import (
	"os"

	"pkgdiff/internal/cli"
)

// version is set by the release build.
var version string

func main() { os.Exit(cli.Main(version)) }
