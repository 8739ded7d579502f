package python

import (
	"regexp"

	"pkgdiff/internal/rule"
)

var versionMarker = regexp.MustCompile(`^python(?:_full)?_version *([<>]=?) *["']([\d.]+)["']$`)

// installedOn gives the versions on which a marker may hold. Only a lone test of the version rules any out.
func installedOn(marker string) pythons {
	if parts := versionMarker.FindStringSubmatch(marker); parts != nil {
		return requiredBy(parts[1] + parts[2])
	}
	return everyPython
}

// checkMarkers finds the imports that run on a Python for which their distribution is not required.
func (s *survey) checkMarkers() {
	for _, one := range s.outside {
		providers, lacking := s.required.providers(one.path()), one.runs&s.allowed
		for _, name := range providers {
			lacking &^= s.requiredOn[name]
		}
		if len(providers) == 0 || lacking == 0 || !s.hasFloor || !s.core()[one.from.name] {
			continue
		}
		fault := faultAt(rule.UndeclaredImport, one.from, one.line, s.outsideName(one.module), "")
		fault.Key = "marker"
		fault.Message = one.from.name + " imports " + fault.Missing + ", which is not a dependency on Python " + lacking.oldest()
		s.add(fault, rule.MayBeProvided)
	}
}
