package surface

// origin is a symbol to reach from, with or without the names that it holds.
type origin struct {
	*Symbol
	exports bool
}

// reach adds all that a symbol's types mention, and with exports all that it holds.
func (c *comparer) reach(start *Symbol, exports bool, reached map[*Symbol]bool) {
	pending := []origin{{start, exports}}
	opened := map[*Symbol]bool{}
	w := walker{comparer: c, visit: func(t *Type, _ direction) {
		pending = append(pending, origin{t.Decl, t.Op == Query || t.Decl.Kind == Enum})
	}}
	for len(pending) > 0 {
		s := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if s.exports && !opened[s.Symbol] {
			opened[s.Symbol] = true
			for _, export := range s.Exports {
				if export.Visibility != Hidden {
					pending = append(pending, origin{export.Symbol, true})
				}
			}
		}
		if !reached[s.Symbol] {
			reached[s.Symbol] = true
			w.walk(s.Value, out)
			w.walk(s.Type, out)
		}
	}
}
