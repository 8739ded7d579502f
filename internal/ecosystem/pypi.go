package ecosystem

import (
	"pkgdiff/internal/archive"
	pyload "pkgdiff/internal/load/python"
	pymanifest "pkgdiff/internal/manifest/python"
	"pkgdiff/internal/pyreq"
	pyregistry "pkgdiff/internal/registry/pypi"
	"pkgdiff/internal/surface/python"
	"pkgdiff/internal/usage"
	"pkgdiff/internal/version"
)

var pypi = Ecosystem{
	Name: "pypi", Scheme: version.PEP440{}, Notation: "sha256:", RootMarkers: pymanifest.RootMarkers(),
	Recognise: func(tree *archive.Tree) int {
		switch {
		case tree.Format == archive.Single:
		case pymanifest.Built(tree):
			return certain
		case pymanifest.Source(tree):
			return guessed
		}
		return 0
	},
	OpenRegistry: pyregistry.Open, SplitSpec: pyregistry.SplitSpec, NormalName: pyreq.NormalName,
	ReadManifest: pymanifest.Read, JudgeManifest: pymanifest.Judge, Project: pymanifest.Project, Standing: pymanifest.Standing,
	Hooks: pymanifest.Hooks, Outline: pymanifest.Outline, VerifyInventory: pymanifest.VerifyRecord,
	Extract: alone(python.Extract), Split: python.Split, Load: pyload.New,
	Program: &usage.Language{Extensions: []string{".py", ".pyi"}, Interpreter: "python", Notebooks: true, Read: python.ReadProgram},
}
