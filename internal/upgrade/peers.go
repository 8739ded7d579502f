package upgrade

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/version"
)

// JudgePeers sets peer ranges against what the new lockfile has. The batch's reports are in the order of the moves.
func JudgePeers(batch *report.Batch, moves []Move) {
	installs := map[*lockfile.Lock]*install{}
	of := func(move Move, side int) *install {
		lock := move.Locks[side]
		if installs[lock] == nil {
			installs[lock] = newInstall(move.Ecosystem.Scheme, lock)
		}
		return installs[lock]
	}
	judged := map[hostKey]bool{}
	for i, move := range moves {
		if move.New == nil {
			continue
		}
		r, before, after := batch.Packages[i], of(move, 0), of(move, 1)
		judgeOwnPeers(r, move, before, after)
		judgeAsPeer(r, move, before, after)
		if key := (hostKey{after, move.New.Name}); !judged[key] {
			judged[key] = true
			judgeCopies(r, move, before, after)
		}
	}
}

type hostKey struct {
	install *install
	name    string
}

// install is a lockfile's packages, by the names that others ask for them under.
type install struct {
	scheme   version.Scheme
	byName   map[string][]*lockfile.Pin
	byFolder map[string]*lockfile.Pin
	// takers are the packages that take a name as a peer.
	takers map[string][]*lockfile.Pin
}

func newInstall(scheme version.Scheme, lock *lockfile.Lock) *install {
	in := &install{scheme, map[string][]*lockfile.Pin{}, map[string]*lockfile.Pin{}, map[string][]*lockfile.Pin{}}
	type copyKey struct {
		name, version   string
		direct, aliased bool
	}
	listed := map[copyKey]bool{}
	for i := range lock.Pins {
		pin := &lock.Pins[i]
		in.byFolder[pin.Folder] = pin
		for _, name := range append([]string{pin.Name}, pin.Aliases...) {
			// Equal copies are listed once, which bounds every search by name.
			if key := (copyKey{name, pin.Version, pin.Direct, len(pin.Aliases) > 0}); !listed[key] {
				listed[key], in.byName[name] = true, append(in.byName[name], pin)
			}
		}
		for name := range pin.Peers {
			in.takers[name] = append(in.takers[name], pin)
		}
	}
	return in
}

// offered lists the copies of a peer that a package may get. It is one copy where the lockfile gives folders.
func (in *install) offered(taker *lockfile.Pin, name string) []*lockfile.Pin {
	if taker.Folder != "" && len(taker.Folder) <= archive.MaxPathLength {
		for folder := taker.Folder; ; folder = path.Dir(folder) {
			if found := in.byFolder[path.Join(folder, "node_modules", name)]; found != nil {
				return []*lockfile.Pin{found}
			}
			if folder == path.Dir(folder) {
				return nil
			}
		}
	}
	// The project's own dependency gets the project's own copy.
	all := in.byName[name]
	if direct := slices.DeleteFunc(slices.Clone(all), func(pin *lockfile.Pin) bool { return !pin.Direct }); taker.Direct && len(direct) > 0 {
		return direct
	}
	return all
}

// same finds a pin of another lockfile in this one, in its own folder if it is there.
func (in *install) same(pin *lockfile.Pin) *lockfile.Pin {
	for _, other := range append([]*lockfile.Pin{in.byFolder[pin.Folder]}, in.byName[pin.Name]...) {
		if other != nil && other.Name == pin.Name && other.Version == pin.Version {
			return other
		}
	}
	return nil
}

// answer is what a lockfile makes of a peer range.
type answer struct {
	// has lists the versions on offer.
	has []string
	// Neither of met and refused is set when none is on offer, or when a version or the range cannot be read.
	met, refused bool
}

func (a answer) String() string {
	if len(a.has) == 0 {
		return "the lockfile does not have it"
	}
	return "the lockfile has " + strings.Join(a.has, " and ")
}

func (in *install) answer(taker *lockfile.Pin, name, wanted string) (a answer) {
	allowed, readable := in.scheme.ParseRange(wanted)
	offered := in.offered(taker, name)
	for _, pin := range offered {
		v, valid := in.scheme.Parse(pin.Version)
		readable = readable && valid
		// An installer takes any version for "*", a pre-release too.
		a.met = a.met || wanted == "*" || readable && allowed.Contains(v, false)
	}
	a.has = versionsOf(in.scheme, offered)
	a.refused = readable && !a.met && len(offered) > 0
	return a
}

func versionsOf(scheme version.Scheme, pins []*lockfile.Pin) (versions []string) {
	for _, pin := range pins {
		versions = append(versions, pin.Version)
	}
	slices.SortFunc(versions, func(a, b string) int { return version.Compare(scheme, a, b) })
	return slices.Compact(versions)
}

// judgeOwnPeers lowers a moved package's peer findings that the lockfile meets, and adds one for each other range that it now fails.
func judgeOwnPeers(r *report.Report, move Move, before, after *install) {
	peers := maps.Clone(move.New.Peers)
	if peers == nil {
		// Yarn classic does not record peers, so only the changed ones are known.
		peers = map[string]string{}
		for _, change := range r.Manifest {
			if change.Field == "peerDependencies" && change.New != "" {
				peers[change.Key] = change.New
			}
		}
	}
	said := map[string]bool{}
	for i := range r.Findings {
		f := &r.Findings[i]
		wanted, known := peers[f.Symbol]
		if !known || f.Rule != rule.PeerNarrowed.ID && f.Rule != rule.PeerAdded.ID {
			continue
		}
		a := after.answer(move.New, f.Symbol, wanted)
		f.Message, said[f.Symbol] = f.Message+", and "+a.String(), true
		// A range narrows harmlessly where the peer was never installed.
		neverHad := len(a.has) == 0 && f.Rule == rule.PeerNarrowed.ID && len(before.byName[f.Symbol]) == 0
		if a.met || neverHad {
			lowered := rule.Find(f.Rule).Qualified(f.Symbol, f.Message, rule.MetByLockfile)
			f.Caveats, f.Level = lowered.Caveats, lowered.Level
		}
	}
	for _, name := range slices.Sorted(maps.Keys(peers)) {
		a := after.answer(move.New, name, peers[name])
		if !said[name] && a.refused && !wasRefused(before, move.Old, name) {
			r.Findings = append(r.Findings, rule.PeerUnmet.At(move.New.File, move.New.Line, name, fmt.Sprintf("needed as a peer in %s, and %s", peers[name], a)))
		}
	}
}

// wasRefused reports whether the project already lived with an unmet range.
func wasRefused(before *install, taker *lockfile.Pin, name string) bool {
	return taker != nil && taker.Peers[name] != "" && before.answer(taker, name, taker.Peers[name]).refused
}

// judgeAsPeer finds the packages that stay where they were, and whose range a moved package has left.
func judgeAsPeer(r *report.Report, move Move, before, after *install) {
	name, said := move.New.Name, map[string]bool{}
	for _, taker := range after.takers[name] {
		a := after.answer(taker, name, taker.Peers[name])
		if !a.refused || !slices.Contains(a.has, move.New.Version) || said[taker.Name] {
			continue
		}
		if old := before.same(taker); old != nil && !wasRefused(before, old, name) {
			said[taker.Name] = true
			message := fmt.Sprintf("stays at %s, which needs %s as a peer in %s, and %s", taker.Version, name, taker.Peers[name], a)
			r.Findings = append(r.Findings, rule.PeerUnmet.At(taker.File, taker.Line, taker.Name, message))
		}
	}
}

// judgeCopies says when an upgrade adds a copy of a package that others expect to share.
func judgeCopies(r *report.Report, move Move, before, after *install) {
	const namedTakers = 3
	name := move.New.Name
	// A copy under an alias was asked for.
	copies := func(in *install) []string {
		return versionsOf(in.scheme, slices.DeleteFunc(slices.Clone(in.byName[name]), func(pin *lockfile.Pin) bool { return len(pin.Aliases) > 0 }))
	}
	var takers []string
	for _, taker := range after.takers[name] {
		takers = append(takers, taker.Name)
	}
	slices.Sort(takers)
	takers = slices.Compact(takers)
	now := copies(after)
	if len(takers) == 0 || len(now) <= max(len(copies(before)), 1) {
		return
	}
	if more := len(takers) - namedTakers; more > 0 {
		takers = append(takers[:namedTakers], fmt.Sprintf("and %d more", more))
	}
	message := fmt.Sprintf("the lockfile now has %d copies, %s, and it is a peer of %s", len(now), strings.Join(now, " and "), strings.Join(takers, ", "))
	r.Findings = append(r.Findings, rule.PeerDuplicated.At(move.New.File, move.New.Line, name, message))
}
