package ecosystem

import (
	"pkgdiff/internal/archive"
	"pkgdiff/internal/load/node"
	npmmanifest "pkgdiff/internal/manifest/npm"
	npmregistry "pkgdiff/internal/registry/npm"
	"pkgdiff/internal/surface/typescript"
	"pkgdiff/internal/usage"
	"pkgdiff/internal/version"
)

var npm = Ecosystem{
	Name: "npm", Scheme: version.Semver{}, Notation: "sha512-", RootMarkers: []string{npmmanifest.FileName},
	Recognise: func(tree *archive.Tree) int {
		if npmmanifest.Recognise(tree) && tree.Format != archive.Single {
			return likely
		}
		return 0
	},
	OpenRegistry: npmregistry.Open, SplitSpec: npmregistry.SplitSpec, NormalName: unchanged,
	ReadManifest: npmmanifest.Read, JudgeManifest: npmmanifest.Judge, Project: npmmanifest.Project, Standing: npmmanifest.Standing,
	Hooks: npmmanifest.Hooks, Outline: npmmanifest.Outline, Disagreements: npmmanifest.Disagreements,
	Extract: typescript.Extract, TypesFor: typescript.TypesPackage, Load: node.NewInspector,
	Program: &usage.Language{Extensions: typescript.SourceExtensions, Interpreter: "node", Read: typescript.ReadProgram},
}
