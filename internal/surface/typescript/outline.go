package typescript

import (
	"slices"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/textfile"
)

// outliner keeps only an outline of the bodies of one file's interfaces and classes.
type outliner struct {
	// lent holds the bodies of the old release's file of this name. It is nil in the old release.
	lent map[bodyKey]*lentBody
	// own is filled in the old release.
	own lentFile
	// mentioned holds the names that the outlines in a scope have used, and types their references.
	scope     *scope
	mentioned distinct[mention]
	types     []*surface.Type
	// binder is set once the file's names are bound.
	binder *binder
}

// bodyKey finds the likely twin of a body. Their texts decide.
type bodyKey struct {
	namespace, name string
	isClass         bool
	depth           int
}

// lentBody is what follows from a body's text alone.
type lentBody struct {
	text     string
	mentions []mention
}

// mention is a name in a body, with the primitive that is its one argument, if any.
type mention struct {
	name               string
	held               *surface.Type
	query, constructed bool
}

// body is an outline, with all that it takes to read its text again.
type body struct {
	surface.Outline
	scope            *scope
	instance, static *surface.Shape
	// line and offset are those of the opening brace, and owner is the place of the declaration.
	line, offset int32
	depth        int
	owner        *surface.Place
}

// declarationBody reads the members of an interface or a class.
func (p *parser) declarationBody(s *surface.Symbol, instance, static *surface.Shape) {
	o, start := p.file.outliner, p.at
	if o == nil || len(s.TypeParameters)+len(p.inferred) > 0 || !p.is("{") {
		p.wholeBody(s.Place, instance, static)
		return
	}
	key, open := bodyKey{p.scope.symbol.Name, s.Name, static != nil, p.depth}, *p.peek()
	found := o.lent[key]
	switch {
	case found != nil && p.tokens.SkipBlock(start, found.text):
		p.at += 2
	case o.own.bodies == nil:
		// What changed is going to be compared.
		p.wholeBody(s.Place, instance, static)
		return
	default:
		if found = p.summarizeBody(s, instance, static); found == nil {
			return
		}
		o.own.bodies[key] = found
	}
	b := &body{scope: p.scope, instance: instance, static: static, line: open.Line, offset: open.Offset, depth: p.depth}
	b.Text, b.Source, b.Mentions = found.text, b, make([]*surface.Type, len(found.mentions))
	for i, m := range found.mentions {
		b.Mentions[i] = p.mention(m)
	}
	*instance = surface.Shape{Bases: instance.Bases, Class: instance.Class, Outline: &b.Outline}
	if static != nil {
		*static = surface.Shape{Bases: static.Bases, Class: true, Outline: &b.Outline}
		b.owner = new(s.Place)
	}
}

// mention refers to a name once for all the outlines that follow each other in a scope.
func (p *parser) mention(m mention) *surface.Type {
	o := p.file.outliner
	if o.scope != p.scope {
		o.scope, o.types = p.scope, o.types[:0]
		o.mentioned.reset()
	}
	if at := o.mentioned.find(m); at >= 0 {
		return o.types[at]
	}
	t := p.referAs(m.name, reference{query: m.query, constructed: m.constructed})
	if m.held != nil {
		t.Args = []*surface.Type{m.held}
	}
	o.mentioned.add(m)
	o.types = append(o.types, t)
	return t
}

// wholeBody gives a class with no constructor and no base the constructor that it has by default.
func (p *parser) wholeBody(owner surface.Place, instance, static *surface.Shape) {
	p.members(instance, static)
	if static != nil && len(static.Constructs)+len(static.Bases) == 0 {
		static.Constructs = []*surface.Signature{{Place: owner}}
	}
}

// summarizeBody reads a body, and takes back its references. It returns nil, and leaves the body whole,
// if reading it depends on the declaration around it or has an effect on the file, or if it picks a member.
func (p *parser) summarizeBody(s *surface.Symbol, instance, static *surface.Shape) *lentBody {
	start, mark, imports := p.at, len(p.file.unresolved), len(p.file.imports)
	p.symbols.begin()
	p.types.begin()
	defer p.symbols.end()
	defer p.types.end()
	p.wholeBody(s.Place, instance, static)
	references := p.file.unresolved[mark:]
	isThis := func(r reference) bool { return r.target.Name == "this" }
	if len(p.file.imports) > imports || len(p.inferred) > 0 || p.tokens.Close(start) != p.at-1 || slices.ContainsFunc(references, isThis) {
		return nil
	}
	mentions, wrappers := &p.mentions, &p.wrappers
	mentions.reset()
	wrappers.reset()
	picks := false
	for _, shape := range [...]*surface.Shape{instance, static} {
		t := surface.Type{Op: surface.Object, Shape: shape}
		t.Each(func(t *surface.Type) {
			if t.Op == surface.External && len(t.Args) == 1 && t.Args[0].Is(surface.Primitive) {
				wrappers.add(t)
			}
		})
		t.EachType(func(t *surface.Type) { picks = picks || t.IsNamed(surface.Operator, surface.Index) })
	}
	if picks {
		return nil
	}
	for _, r := range references {
		m := mention{name: r.target.Name, query: r.query, constructed: r.constructed}
		if wrappers.find(r.target) >= 0 {
			m.held = r.target.Args[0]
		}
		mentions.add(m)
	}
	p.file.unresolved = p.file.unresolved[:mark]
	p.symbols.takeBack()
	p.types.takeBack()
	return &lentBody{p.tokens.Text(start, p.at-1), slices.Clone(mentions.items)}
}

// Fill reads the body again. Its names are bound now, or else with the rest of the file's.
func (b *body) Fill() {
	f := b.scope.file
	storage := scratches.Get().(*scratch)
	defer scratches.Put(storage)
	storage.tokens.Reset(b.Text)
	p := &parser{scratch: storage, file: f, scope: b.scope, ambient: true, depth: b.depth, origin: surface.Place{Line: b.line - 1, Offset: b.offset}}
	var owner surface.Place
	if b.instance.Outline = nil; b.static != nil {
		b.static.Outline, owner = nil, *b.owner
	}
	p.wholeBody(owner, b.instance, b.static)
	if binder := f.outliner.binder; binder != nil {
		binder.bindReferences(f)
	}
}

// lentFiles is what the old release's extractor hands to the new one's.
type lentFiles map[string]lentFile

type lentFile struct {
	stored *archive.File
	text   string
	bodies map[bodyKey]*lentBody
}

// outlining is an extractor's part in that. Only one of its fields is set.
type outlining struct {
	lends    bool
	borrowed lentFiles
}

// read gives a file's text, which is the old release's if that is the same, and makes a declaration file keep outlines.
func (o outlining) read(f *file, stored *archive.File) (string, error) {
	old, isLent := o.borrowed[f.name]
	if isLent {
		f.outliner = &outliner{lent: old.bodies}
		if same, err := archive.Equal(old.stored, stored); same || err != nil {
			return old.text, err
		}
	}
	data, err := stored.Bytes()
	text := textfile.Decode(data)
	if o.lends && isDeclarationFile(f.name) {
		f.outliner = &outliner{own: lentFile{stored, text, map[bodyKey]*lentBody{}}}
	}
	return text, err
}

func lend(files map[string]*file) lentFiles {
	lent := lentFiles{}
	for name, f := range files {
		if f.outliner != nil {
			lent[name] = f.outliner.own
		}
	}
	return lent
}
