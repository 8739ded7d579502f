// Package python follows the imports that run when a wheel's or an sdist's modules load, as CPython resolves them.
//
// Each file is read once into facts, which know nothing of the release around it.
// A survey then links the facts of a release, and states the faults.
package python

import (
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/load"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/textfile"
)

// inspector keeps what one comparison has read.
type inspector struct {
	library  library
	read     map[string]readFile
	releases map[*archive.Tree]*release
	buffers  sync.Pool
	// handed holds the facts of the files that something else has parsed, by their *archive.File.
	handed sync.Map
}

// buffers serve one file after another, since facts hold no part of their file.
type buffers struct {
	text   []byte
	syntax py.Storage
}

type readFile struct {
	file  *archive.File
	facts *facts
}

// New makes the inspector for one comparison.
func New() load.Inspector {
	inspect, _ := Sharing()
	return inspect
}

// Sharing is New with a function that hands it a file which is parsed already. That is safe for concurrent use.
func Sharing() (load.Inspector, func(*archive.File, py.Source)) {
	in := &inspector{library: readLibrary(), read: map[string]readFile{}, releases: map[*archive.Tree]*release{}}
	in.buffers.New = func() any { return new(buffers) }
	return in.inspect, func(file *archive.File, source py.Source) {
		if _, isKnown := in.handed.Load(file); !isKnown {
			in.handed.Store(file, readFacts(source))
		}
	}
}

func (in *inspector) inspect(current, previous *load.Release) (*load.Result, error) {
	s := newSurvey(in, in.open(current))
	if previous != nil {
		s.previous = in.open(previous)
	}
	s.run()
	return &s.Result, s.err
}

func (in *inspector) open(r *load.Release) *release {
	if in.releases[r.Tree] == nil {
		in.releases[r.Tree] = newRelease(r)
	}
	return in.releases[r.Tree]
}

// parse gives modules their facts. A file that the other release has too is not parsed again.
func (in *inspector) parse(modules []*module) error {
	err := parallel.Each(len(modules), func(i int) (err error) {
		if m := modules[i]; m.facts == nil {
			m.facts, err = in.factsOf(m.source)
		}
		return err
	})
	for _, m := range modules {
		if m.source != nil && m.facts != nil {
			in.read[m.source.Path] = readFile{m.source, m.facts}
		}
	}
	return err
}

// factsOf returns facts even with an error.
func (in *inspector) factsOf(file *archive.File) (*facts, error) {
	if file == nil {
		return &facts{}, nil
	}
	if known, isKnown := in.handed.Load(file); isKnown {
		return known.(*facts), nil
	}
	unread := &facts{makesNames: true, unread: "it is too large"}
	if file.Size > archive.MaxTextSize {
		return unread, nil
	}
	if known, isKnown := in.read[file.Path]; isKnown {
		if same, err := archive.Equal(known.file, file); same || err != nil {
			return known.facts, err
		}
	}
	storage := in.buffers.Get().(*buffers)
	defer in.buffers.Put(storage)
	data, err := file.HeadIn(&storage.text, int(file.Size))
	if err != nil {
		return unread, err
	}
	return readFacts(storage.syntax.Read(textfile.Decode(data))), nil
}
