package check

import "pkgdiff/internal/surface"

// This file follows what has no type any more because an import or the name of a type broke.

func (c *checker) faultAt(at surface.Place, use Use) *Fault {
	return &Fault{c.all[c.files[at.File]], Key{at.Offset, use}}
}

// mayLose reports whether the current file is checked with the same settings as an import that broke.
func (c *checker) mayLose(at surface.Place) bool {
	return c.all[c.files[at.File]].file.Settings == c.notes.file.Settings
}

// lossOf gives the use of a name that is gone, if a type stands for that name.
func (c *checker) lossOf(t *surface.Type) *Fault {
	if t == nil || len(c.program.Missing) == 0 {
		return nil
	}
	for _, variant := range c.variants(t) {
		if at, isMissing := c.program.Missing[variant.Name]; isMissing && variant.Op == surface.External {
			return c.faultAt(at, Names)
		}
	}
	return nil
}

// orLost makes a value unknown if its type is gone.
func (c *checker) orLost(v value) value {
	if v.text != nil {
		return v
	}
	if lost := c.lossOf(v.t); lost != nil {
		return value{foreign: true, lost: lost}
	}
	return v
}
