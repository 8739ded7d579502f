package python

import (
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/version"
)

// pythons is a set of minor versions. Bit 0 is Python 2.7, and bit n+1 is 3.n.
type pythons uint32

const (
	// newestMinor is the last Python whose syntax and standard library are known.
	newestMinor         = 14
	everyPython pythons = 1<<(newestMinor+2) - 1
	python2     pythons = 1
)

// since is Python 3.minor and all after it.
func since(minor int) pythons {
	return everyPython &^ (1<<(min(max(minor, 0), newestMinor+1)+1) - 1)
}

// oldest names the first version of a set that is not empty.
func (p pythons) oldest() string {
	if p&python2 != 0 {
		return "2.7"
	}
	return "3." + strconv.Itoa(p.oldestMinor())
}

func (p pythons) oldestMinor() int { return bits.TrailingZeros32(uint32(p)) - 1 }

// maxRange is the length past which Requires-Python is not worked out.
const maxRange = 2000

// allowedBy gives the versions that an installer accepts a release on, and whether the release names an oldest one.
func allowedBy(m *manifest.Manifest) (allowed pythons, hasFloor bool) {
	tagged, isPinned := taggedFor(m.Value("wheel", "tags"))
	required := requiredBy(m.Value("requires-python", ""))
	if required&tagged == 0 {
		return tagged, false
	}
	if required&python2 != 0 && required != everyPython {
		// Whoever writes ">=2.7" does not mean the first releases of Python 3.
		required &= python2 | since(4)
	}
	if hasFloor = isPinned || required&python2 == 0 || required&since(0)&^since(1) == 0; !hasFloor {
		return required & tagged & since(0), false
	}
	return required & tagged, true
}

func requiredBy(specifier string) (allowed pythons) {
	if specifier == "" || len(specifier) > maxRange {
		return everyPython
	}
	wanted, isRange := version.PEP440{}.ParseRange(specifier)
	if !isRange {
		return everyPython
	}
	edges := wanted.Edges()
	for one := python2; one <= everyPython; one <<= 1 {
		first, _ := version.PEP440{}.Parse(one.oldest())
		last, _ := version.PEP440{}.Parse(one.oldest() + ".99")
		for _, v := range append([]version.Version{first, last}, edges...) {
			if v.Compare(first) >= 0 && v.Compare(last) <= 0 && !v.Prerelease && wanted.Contains(v, false) {
				allowed |= one
			}
		}
	}
	// ">3.7" lets 3.7.1 in, and "2.7 or later" is a floor although it leaves nothing out.
	if allowed == everyPython && strings.Contains(specifier, ">") {
		return python2 | since(4)
	}
	return allowed
}

var wheelTag = regexp.MustCompile(`^(?:py|cp|pp)([23])(\d{0,2})-([^-]+)-`)

// taggedFor reads a wheel's tags. They pin it if each names a minor version.
func taggedFor(tags string) (allowed pythons, isPinned bool) {
	isPinned = true
	for tag := range strings.SplitSeq(tags, ", ") {
		parts := wheelTag.FindStringSubmatch(tag)
		if parts == nil {
			return everyPython, false
		}
		minor, _ := strconv.Atoi(parts[2])
		switch isPinned = isPinned && parts[2] != ""; {
		case parts[1] == "2":
			allowed |= python2
		case parts[3] == "none" || parts[3] == "abi3":
			allowed |= since(min(minor, newestMinor))
		default:
			allowed |= since(min(minor, newestMinor)) &^ since(minor+1)
		}
	}
	if allowed == python2 {
		isPinned = true
	}
	return allowed, isPinned
}
