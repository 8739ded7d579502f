package lockfile

import (
	"cmp"
)

func uvPin(pin *Pin, entry, _ table) {
	pin.addFiles(entry.tables("sdist"), entry.tables("wheels"))
	source := entry.table("source")
	switch {
	case source["registry"] != nil:
		pin.Source = source.text("registry")
	case source["git"] != nil:
		pin.Source, pin.Foreign = source.text("git"), Git
	case source["url"] != nil:
		pin.Source, pin.Foreign = source.text("url"), URL
	default:
		pin.Source, pin.Foreign = cmp.Or(source.text("editable"), source.text("virtual"), source.text("directory"), source.text("path")), Local
	}
}
