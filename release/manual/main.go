// Command manual writes the man pages and the shell completions into a folder.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"pkgdiff/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual FOLDER")
	}
	man, completions := filepath.Join(os.Args[1], "man"), filepath.Join(os.Args[1], "completions")
	root := cli.Commands()
	root.DisableAutoGenTag = true
	if err := errors.Join(
		os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "pkgdiff"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "pkgdiff.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_pkgdiff")),
		root.GenFishCompletionFile(filepath.Join(completions, "pkgdiff.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "pkgdiff.ps1")),
	); err != nil {
		log.Fatal(err)
	}
}
