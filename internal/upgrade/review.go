package upgrade

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/usage"
	"pkgdiff/internal/version"
)

const (
	// workers is enough to hide a registry's latency, and few enough to bound memory.
	workers = 4
	// unpackedAtOnce bounds the releases that are analysed together, since memory follows their size. A larger pair runs alone.
	unpackedAtOnce = 256 << 20
)

// Reviewer compares the packages of some moves.
type Reviewer struct {
	Loader *source.Loader
	// With Options.Contents set, the artifacts stay open until Close.
	Options  compare.Options
	Progress func(done, total int)
	// UsedBy, if set, is followed through all the packages together.
	UsedBy *usage.Project

	lock   sync.Mutex
	opened []*source.Artifact
	done   int
	room   *semaphore.Weighted
}

// Close frees the artifacts that were kept.
func (v *Reviewer) Close() { source.Close(v.opened...) }

// Review gives a report for every move. A package that cannot be fetched has its error in its report.
func (v *Reviewer) Review(ctx context.Context, moves []Move) (*report.Batch, error) {
	batch := &report.Batch{Schema: report.Schema, Packages: make([]*report.Report, len(moves)), Notes: []string{}}
	v.room = semaphore.NewWeighted(unpackedAtOnce)
	v.Progress(0, len(moves))
	err := parallel.Limit(workers, len(moves), func(i int) error {
		batch.Packages[i] = v.review(ctx, moves[i])
		v.lock.Lock()
		defer v.lock.Unlock()
		v.done++
		v.Progress(v.done, len(moves))
		return ctx.Err()
	})
	if err == nil {
		excuseMovedTypes(batch, moves)
	}
	if err == nil && v.UsedBy != nil {
		_, err = parallel.Abandon(ctx, func() (any, error) {
			v.markUsed(ctx, batch, moves)
			return nil, ctx.Err()
		})
	}
	return batch, err
}

func (v *Reviewer) review(ctx context.Context, move Move) *report.Report {
	r, locked := outline(move)
	if locked.Command != "" {
		if compared, err := v.compare(ctx, move); err != nil {
			locked.Error = err.Error()
		} else {
			r, locked.Command = compared, v.routed(locked.Command, move, compared.New.Registry)
		}
	}
	r.Locked, r.Findings = locked, slices.DeleteFunc(r.Findings, func(f report.Finding) bool {
		locked.NoSurface = locked.NoSurface || f.Rule == rule.NoSurface.ID
		return f.Rule == rule.NoSurface.ID
	})
	if move.Warning != "" {
		r.Findings = append(r.Findings, rule.LockChanged.At(locked.File, locked.Line, r.Subject().Name, move.Warning))
	}
	return r
}

// routed has a command ask the registry that the review did, and not the default one for a private name.
func (v *Reviewer) routed(command string, move Move, registry string) string {
	if move.New.Registry != "" {
		command += " --registry " + shellLine([]string{registry})
	}
	if folder := v.Loader.OwnProject(source.PinnedRef(move.Ecosystem, move.New, move.lockfile())); folder != "" {
		command = "(cd " + shellLine([]string{"./" + folder}) + " && " + command + ")"
	}
	return command
}

// outline starts a report with what the lockfiles alone tell. Only a move that can be compared gets a command.
func outline(move Move) (*report.Report, *report.Locked) {
	r, pin := report.New(move.Ecosystem.Name), cmp.Or(move.New, move.Old)
	locked := &report.Locked{File: pin.File, Line: pin.Line, Direct: pin.Direct, Workspaces: move.Workspaces, NotCompared: pin.Foreign}
	side := func(pin *lockfile.Pin) *report.Side {
		if pin == nil {
			return nil
		}
		return &report.Side{Name: pin.Name, Version: pin.Version}
	}
	r.Old, r.New = side(move.Old), side(move.New)
	command := []string{"pkgdiff", "ls", move.Ecosystem.Name, pin.Name, pin.Version}
	switch {
	case move.New == nil:
		locked.Move, locked.Line, command = report.MoveRemoved, 1, nil
	case move.Old == nil:
		locked.Move = report.MoveAdded
	default:
		order := version.Compare(move.Ecosystem.Scheme, move.Old.Version, move.New.Version)
		locked.Move = []string{report.MoveUpgraded, report.MoveChanged, report.MoveDowngraded}[order+1]
		if move.New.Foreign != "" && move.Old.Source != move.New.Source {
			locked.Move = report.MoveChanged
		}
		if move.Old.Foreign != "" && pin.Foreign == "" {
			locked.NotCompared = "the old one is " + move.Old.Foreign
		} else if command = []string{"pkgdiff", move.Ecosystem.Name, pin.Name, move.Old.Version, pin.Version}; order == 0 {
			command = nil
		}
	}
	if pin.Foreign == "" {
		locked.Command = shellLine(command)
	}
	return r, locked
}

// shellLine quotes what a lockfile controls, since a reviewer will paste the line.
func shellLine(words []string) string {
	for i, word := range words {
		if word == "" || strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789@/._+-") != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// compare asks the configured registry by name and version. The lockfile's addresses are never followed.
func (v *Reviewer) compare(ctx context.Context, move Move) (*report.Report, error) {
	var refs []source.Ref
	for _, pin := range []*lockfile.Pin{move.Old, move.New} {
		if pin != nil && pin.Foreign == "" {
			refs = append(refs, source.PinnedRef(move.Ecosystem, pin, move.lockfile()))
		}
	}
	defer v.Loader.Forget(refs[0])
	defer v.Loader.Forget(refs[len(refs)-1])
	artifacts, err := v.Loader.Open(ctx, refs...)
	if err != nil {
		return nil, err
	}
	var old *source.Artifact
	if len(artifacts) == 2 {
		old = artifacts[0]
		old.Pins, artifacts[1].Pins = move.Locks[0].Pins, move.Locks[1].Pins
		old.OpenTypes = v.typesOpener(ctx, move)
	}
	r, err := v.whenThereIsRoom(ctx, artifacts, func() (*report.Report, error) {
		return compare.Pair(ctx, old, artifacts[len(artifacts)-1], v.Options)
	})
	if err == nil && old == nil && move.Old != nil {
		r.Old = &report.Side{Name: move.Old.Name, Version: move.Old.Version}
	}
	if err == nil && v.Options.Contents != nil {
		v.lock.Lock()
		defer v.lock.Unlock()
		v.opened, r.Symbols = append(v.opened, artifacts...), nil
		for _, a := range artifacts {
			a.ForgetSurfaces()
		}
		return r, nil
	}
	if source.Close(artifacts...); err == nil {
		r.Detach()
	}
	return r, err
}

func (v *Reviewer) whenThereIsRoom(ctx context.Context, artifacts []*source.Artifact, analyse func() (*report.Report, error)) (*report.Report, error) {
	var size int64
	for _, a := range artifacts {
		size = min(size+a.Tree.Size(), unpackedAtOnce)
	}
	if err := v.room.Acquire(ctx, size); err != nil {
		return nil, err
	}
	defer v.room.Release(size)
	return analyse()
}
