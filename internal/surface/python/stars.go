package python

// manyStars is the number of star imports from which a module gets an index of the names that they bring.
// A generated SDK has hundreds, and looks a name up through them for each annotation.
const manyStars = 8

// inModule finds a name that a module defines, or that one of its stars brings.
func (x *extractor) inModule(m *module, name string) (target, bool) {
	x.load(m)
	x.ask(m, question{m.name, name})
	d := m.byName[name]
	if d == nil || x.following[d] {
		d = x.throughStars(m, name)
	}
	if d == nil || x.following[d] {
		return target{}, false
	}
	return x.follow(d), true
}

func (x *extractor) throughStars(m *module, name string) (found *definition) {
	if m.starIndex == nil && len(m.stars) >= manyStars {
		m.starIndex = x.indexStars(m)
	}
	if m.starIndex != nil {
		return m.starIndex[name]
	}
	x.visitStars(m, func(source *module) bool {
		if d := source.byName[name]; d != nil && !x.following[d] {
			found = d
		}
		return found == nil
	})
	return found
}

// indexStars prefers a definition to an import, which may lead back to the module itself.
func (x *extractor) indexStars(m *module) map[string]*definition {
	index := map[string]*definition{}
	x.visitStars(m, func(source *module) bool {
		for name, d := range source.byName {
			if known := index[name]; known == nil || known.kind == imported && d.kind != imported {
				index[name] = d
			}
		}
		return x.budget.Spend(len(source.byName))
	})
	return index
}

// visitStars goes once through each module that stars lead to, for as long as visit returns true.
func (x *extractor) visitStars(start *module, visit func(source *module) bool) {
	x.searches++
	start.searched = x.searches
	var walk func(m *module) bool
	walk = func(m *module) bool {
		for _, star := range m.stars {
			source := x.sourceOf(star)
			if source == nil || source.searched == x.searches {
				continue
			}
			source.searched = x.searches
			x.ties.between(m, source)
			x.load(source)
			if !visit(source) || !walk(source) {
				return false
			}
		}
		return x.budget.Spend(len(m.stars))
	}
	walk(start)
}
