package ecosystem

import (
	"pkgdiff/internal/archive"
	pulumisurface "pkgdiff/internal/surface/pulumi"
	"pkgdiff/internal/version"
)

var pulumi = Ecosystem{
	Name: "pulumi", Scheme: version.Semver{}, Notation: "sha256:", NormalName: unchanged,
	Recognise: func(tree *archive.Tree) int {
		if isPulumiSchema(tree) {
			return guessed
		}
		return 0
	},
	ReadManifest: readPulumiManifest, Extract: alone(pulumisurface.Extract),
}
