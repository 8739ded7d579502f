package ecosystem

import (
	"pkgdiff/internal/archive"
	pulumimanifest "pkgdiff/internal/manifest/pulumi"
	pulumisurface "pkgdiff/internal/surface/pulumi"
	"pkgdiff/internal/version"
)

var pulumi = Ecosystem{
	Name: "pulumi", Scheme: version.Semver{}, Notation: "sha256:", NormalName: unchanged,
	Recognise: func(tree *archive.Tree) int {
		if pulumimanifest.Recognise(tree) {
			return guessed
		}
		return 0
	},
	ReadManifest: pulumimanifest.Read, Extract: pulumisurface.Extract,
}
