package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// read follows a name, a member or an index, before anything that the program has tested narrows it.
func (c *checker) read(n *code.Node) value {
	switch n.Kind {
	case code.Name:
		return c.name(n)
	case code.Member:
		return c.member(n, c.eval(n.Parts[0]), n.Name)
	}
	return c.index(n)
}

func (c *checker) name(n *code.Node) value {
	switch {
	case n.Has(code.Missing):
		return c.fail(siteAt(n, Names, nil, nil), func() string { return "no longer there" })
	case n.Has(code.Standard):
		return c.standard(n)
	case n.Symbol == nil:
		c.note(siteAt(n, Names, nil, nil).graded(Doubtful, nil))
		return value{}
	}
	v := c.valueOf(n.Symbol, nil)
	if c.program.PackageOf(n.Symbol.File) != "" || n.Module != "" || n.Symbol.Kind != surface.Variable {
		c.note(siteAt(n, Names, &Origin{Symbol: n.Symbol, Via: n.Via}, nil))
	}
	return v
}

// valueOf gives the value of a declaration.
func (c *checker) valueOf(s *surface.Symbol, from *Origin) value {
	if code.IsPlaceholder(s.Value) {
		return c.behind(s.Value)
	}
	v := value{t: s.Value, origin: &Origin{Symbol: s, From: from}}
	if at, isUndeclared := c.program.Undeclared[s]; isUndeclared && c.mayLose(at) {
		v.t, v.lost = nil, c.faultAt(at, Loads)
	}
	if s.Kind == surface.Class && v.lost == nil || len(s.Exports) > 0 {
		v.t = c.query(s)
	}
	if classOf := c.program.Dialect.ClassOf; classOf != "" && s.Kind == surface.Class {
		v.t = surface.Named(surface.External, classOf, &surface.Type{Op: surface.Ref, Decl: s})
	}
	if s.Kind == surface.Namespace {
		v.module = s
	}
	return v
}

func (c *checker) load(n *code.Node) value {
	if n.Kind == code.ComputedImport {
		c.run(n.Parts)
		c.notes.Computed = append(c.notes.Computed, Mention{n.Line, n.Module})
		return value{}
	}
	if n.Has(code.Missing) {
		return c.fail(siteAt(n, Loads, nil, nil), func() string { return "can no longer be imported" })
	}
	site := siteAt(n, Loads, nil, nil)
	if n.Has(code.Unresolved) {
		site = site.graded(Partly, func() string { return "has declarations only for a moduleResolution that reads exports" })
	} else if n.Has(code.Undeclared) && c.notes.file.NeedsTypes {
		site = site.graded(Partly, func() string { return "no longer has declarations" })
	}
	if c.note(site); n.Symbol == nil {
		return value{}
	}
	v := c.valueOf(n.Symbol, nil)
	if n.Has(code.Unheld) {
		v.module = n.Symbol
	}
	return v
}

// export finds a name in a namespace. It is undecided where the namespace is also a value, which may have such a member.
func (c *checker) export(namespace *surface.Symbol, name string) (_ *surface.Symbol, _ surface.Answer, decided bool) {
	byName := c.exports[namespace]
	if byName == nil {
		byName = make(map[string]surface.Export, len(namespace.Exports))
		for _, export := range namespace.Exports {
			if byName[export.Name] = export; strings.HasPrefix(export.Name, "* from ") {
				byName["*"] = export
			}
		}
		c.exports[namespace] = byName
	}
	_, hasStar := byName["*"]
	switch export, found := byName[name]; {
	case found && !export.TypeOnly && (export.Symbol.Value != nil || export.Symbol.Type == nil || len(export.Symbol.Exports) > 0):
		return export.Symbol, surface.Yes, true
	case name == c.language.Root:
		return namespace, surface.Yes, true
	case !namespace.Value.Is(surface.Untyped):
		return nil, surface.No, false
	case hasStar || namespace.Has(surface.Open|surface.Computed):
		return nil, surface.Maybe, true
	}
	return nil, surface.No, true
}

func (c *checker) member(n *code.Node, object value, name string) value {
	if n.Has(code.Guarded) {
		object = c.present(object)
	}
	site := siteAt(n, Reads, nil, object.origin)
	missing := func() string { return fmt.Sprintf("%s has no %s", c.show(c.present(object).t), name) }
	if object.t.Is(surface.Query) && len(object.t.Decl.Exports) > 0 {
		if found, answer, decided := c.export(object.t.Decl, name); found != nil {
			site.Wanted = &Origin{Symbol: found, From: object.origin}
			c.note(site)
			return c.valueOf(found, object.origin)
		} else if decided && answer == surface.No {
			return c.fail(site, missing)
		} else if decided {
			c.note(site.graded(Doubtful, nil))
			return value{}
		}
	}
	if v, isField := c.field(object, name); isField && c.program.Dialect.Dictionary == "" {
		return v
	}
	if c.isSealed(object) {
		missing = func() string { return c.reading(name) + " a value that is now unknown" }
	}
	var found []value
	mayBeNothing, isUnseen := false, false
	grade := c.across(object, func(variant *surface.Type) surface.Answer {
		one, answer := c.memberOf(variant, name, object.origin)
		if one.origin != nil {
			found = append(found, one)
		}
		mayBeNothing = mayBeNothing || c.isNothing(variant)
		isUnseen = isUnseen || answer == surface.Maybe && !c.isStandard(variant)
		return answer
	})
	if grade == Fails {
		return c.fail(site, missing)
	}
	if len(found) == 0 {
		isUnseen = (isUnseen || object.isUnknown()) && !object.foreign
		if c.note(site.graded(grade, missing)); isUnseen {
			c.mention(n, name)
		}
		if c.isAnything(object) {
			return value{t: object.t}
		}
		return value{foreign: !isUnseen, lost: object.lost}
	}
	v := c.joined(found, object)
	if site.Wanted = found[0].origin; mayBeNothing {
		missing = func() string { return c.reading(name) + " a value that may now be missing" }
	}
	c.note(site.graded(grade, missing))
	return v
}

// isStandard reports whether a type that was not read is the platform's own, since no package's name comes before it.
func (c *checker) isStandard(t *surface.Type) bool {
	if isStandard := c.program.Dialect.IsStandard; isStandard != nil && t.Op == surface.External {
		return isStandard(t.Name)
	}
	return t.Op == surface.External && !strings.Contains(t.Name, ".")
}

// field gives a part of an object that the user wrote out, with all that is known of it.
func (c *checker) field(object value, name string) (value, bool) {
	if !object.is(code.Object) || len(object.text.parts) > maxJoined {
		return value{}, false
	}
	for _, p := range slices.Backward(object.text.parts) {
		if p.name == name {
			p.stored = true
			return p.value, !p.spread
		}
	}
	return value{}, false
}

// joined is the value of a member that some variants of an object have.
func (c *checker) joined(found []value, object value) value {
	v := found[0]
	if code.IsPlaceholder(v.t) && len(found) == 1 {
		return c.behind(v.t)
	}
	if len(found) > 1 {
		all := make([]*surface.Type, len(found))
		for i := range found {
			all[i] = found[i].t
		}
		v.t, v.loose = union(all), object.loose
	}
	return v
}

// memberOf finds a member of a type that is no union.
func (c *checker) memberOf(variant *surface.Type, name string, from *Origin) (value, surface.Answer) {
	if instance := c.madeBy(variant); instance != nil {
		return c.memberOfClass(instance, name, from)
	}
	key := memberKey{c.twins.first(variant), name}
	m, known := c.members[key]
	if !known {
		m = c.findMember(variant, name)
		c.members[key] = m
	}
	if m.symbol == nil {
		return value{}, m.answer
	}
	return value{t: m.t, origin: &Origin{Symbol: m.symbol, Holder: m.holder, From: from}, receiver: variant}, m.answer
}

func (c *checker) findMember(variant *surface.Type, name string) member {
	v := c.view(variant)
	if v.Flat == nil {
		return member{answer: min(surface.Maybe, surface.AnswerOf(!c.isNothing(variant)))}
	}
	found, t := c.lookUp(v, name)
	if found == nil {
		mayHaveIt := slices.Contains(c.language.Inherited[""], name) || len(v.Opaque) > 0
		if !mayHaveIt && v.ByName[c.language.CatchAll] != nil {
			return c.served(v)
		}
		return member{answer: min(surface.Maybe, surface.AnswerOf(mayHaveIt))}
	}
	if t = onReceiver(t, variant, 0); found.Has(surface.Optional) && c.language.Absent != "" && t != nil {
		t = surface.UnionOf(t, c.primitive(c.language.Absent))
	}
	return member{found, v.holder, t, surface.Yes}
}

// lookUp gives a member, or the index signature that answers for it, with its type.
func (c *checker) lookUp(v view, name string) (*surface.Symbol, *surface.Type) {
	member := v.ByName[name]
	if member == nil {
		if _, err := strconv.Atoi(name); err == nil {
			member = v.ByName["[number]"]
		}
		if member == nil {
			member = v.ByName["[string]"]
		}
		if member == nil {
			return nil, nil
		}
	}
	for _, ancestor := range v.Ancestors {
		fuller := c.program.Dialect.Methods[ancestor.Name]
		if fuller == nil || fuller.File != member.File {
			continue
		}
		if at := slices.IndexFunc(fuller.Type.Shape.Members, func(m *surface.Symbol) bool { return m.Name == name }); at >= 0 {
			args, _ := surface.MapAll(ancestor.Args, v.bindings.Apply)
			member = fuller.Type.Shape.Members[at]
			return member, bindKnown(fuller.TypeParameters, args).Apply(member.Value)
		}
	}
	return member, v.bindings.Apply(member.Value)
}

// spelling is the key that a literal stands for.
func spelling(t *surface.Type) (string, bool) {
	if !t.Is(surface.Literal) {
		return "", false
	}
	if unquoted, err := strconv.Unquote(t.Name); err == nil {
		return unquoted, true
	}
	return t.Name, true
}

func (c *checker) index(n *code.Node) value {
	if c.program.Dialect.GetItem != "" {
		return c.subscript(n)
	}
	object, key := c.eval(n.Parts[0]), c.eval(n.Parts[1])
	if name, isWritten := spelling(key.t); isWritten {
		return c.member(n, object, name)
	}
	c.escape(n, object)
	if object = c.present(object); object.isUnknown() {
		return object.onward()
	}
	for _, variant := range c.variants(object.t) {
		if v := c.view(variant); v.Flat != nil && (v.ByName["[number]"] != nil || v.ByName["[string]"] != nil) {
			v := c.member(n, object, "-1")
			v.loose = v.loose || object.is(code.List)
			return v
		}
	}
	isAnyKey := key.t.Is(surface.Primitive) && !key.loose && c.notes.file.NeedsTypes
	if isAnyKey && object.origin != nil && c.across(object, c.mayTakeAnyKey) == Fails {
		return c.fail(siteAt(n, Reads, nil, object.origin), func() string {
			return fmt.Sprintf("%s can no longer be indexed by any %s", c.show(object.t), key.t.Name)
		})
	}
	// A key that is computed may be any member.
	c.note(siteAt(n, Reads, object.origin, object.origin).graded(Doubtful, nil))
	return value{}
}

// mayTakeAnyKey is asked of a variant that shows no index signature.
func (c *checker) mayTakeAnyKey(variant *surface.Type) surface.Answer {
	v := c.view(variant)
	return min(surface.Maybe, surface.AnswerOf(v.Flat == nil || len(v.Opaque) > 0))
}

// typeName checks that a type is there, and takes the arguments that it is given.
func (c *checker) typeName(n *code.Node) {
	if n.Has(code.Missing) || n.Symbol == nil {
		if n.Has(code.Missing) {
			c.name(n)
		}
		return
	}
	wanted := &Origin{Symbol: n.Symbol}
	if c.note(siteAt(n, Names, wanted, nil)); n.Type.Is(surface.Ref) && n.Type.Decl == n.Symbol {
		c.typeArguments(n, wanted, n.Symbol.TypeParameters, n.Type.Args)
	}
}

func (c *checker) typeArguments(n *code.Node, wanted *Origin, parameters []*surface.Symbol, args []*surface.Type) outcome {
	if len(parameters)+len(args) == 0 {
		return c.note(siteAt(n, Offers, wanted, nil))
	}
	site := siteAt(n, Offers, wanted, nil)
	lacksOne := len(args) < len(parameters) && parameters[len(args)].Value == nil && c.language.ExplicitTypeArguments
	if lacksOne || len(args) > len(parameters) {
		return c.note(site.graded(Fails, func() string {
			return fmt.Sprintf("the number of type arguments, %d, no longer fits", len(args))
		}))
	}
	bound := bindKnown(parameters, args)
	for i, arg := range args {
		if limit := bound.Apply(parameters[i].Type); limit != nil && c.serves(arg, limit) == surface.No {
			return c.note(site.graded(Fails, func() string { return fmt.Sprintf("the type argument %s does not fit %s", c.show(arg), c.show(limit)) }))
		}
	}
	return c.note(site)
}
