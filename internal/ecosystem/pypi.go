package ecosystem

import (
	"pkgdiff/internal/archive"
	"pkgdiff/internal/load"
	pyload "pkgdiff/internal/load/python"
	"pkgdiff/internal/manifest"
	pymanifest "pkgdiff/internal/manifest/python"
	"pkgdiff/internal/pyreq"
	pyregistry "pkgdiff/internal/registry/pypi"
	"pkgdiff/internal/surface"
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
	Extract: alone(python.Extract), Split: splitPython, Load: pyload.New,
	Program: &usage.Language{Extensions: []string{".py", ".pyi"}, Interpreter: "python", Notebooks: true, Read: python.ReadProgram},
}

func splitPython(trees [2]*archive.Tree, manifests [2]*manifest.Manifest) (surface.Pieces, load.Inspector, error) {
	inspector, parsed := pyload.Sharing()
	pieces, err := python.Split(trees, manifests, parsed)
	return pieces, inspector, err
}
