package lockfile

import "cmp"

func pdmPin(pin *Pin, entry, root table) {
	// Versions before 4.3 keep the hashes apart from the packages.
	pin.addFiles(entry.tables("files"), root.table("metadata").table("files").tables(entry.text("name")+" "+pin.Version))
	repository := cmp.Or(entry.text("git"), entry.text("hg"), entry.text("svn"), entry.text("bzr"))
	switch {
	case repository != "":
		pin.Source, pin.Foreign = repository+"#"+cmp.Or(entry.text("revision"), entry.text("ref")), Git
	case entry["path"] != nil:
		pin.Source, pin.Foreign = entry.text("path"), Local
	case entry["url"] != nil:
		pin.Source, pin.Foreign = entry.text("url"), URL
	}
}
