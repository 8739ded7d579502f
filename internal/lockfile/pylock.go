package lockfile

import (
	"cmp"
)

func pylockPin(pin *Pin, entry, _ table) {
	pin.addFiles(entry.tables("sdist"), entry.tables("wheels"), entry.tables("archive"))
	switch pin.Source = entry.text("index"); {
	case entry["vcs"] != nil:
		pin.Source, pin.Foreign = entry.table("vcs").text("url")+"#"+entry.table("vcs").text("commit-id"), Git
	case entry["archive"] != nil:
		pin.Source, pin.Foreign = cmp.Or(entry.table("archive").text("url"), entry.table("archive").text("path")), URL
	case entry["directory"] != nil:
		pin.Source, pin.Foreign = entry.table("directory").text("path"), Local
	}
}
