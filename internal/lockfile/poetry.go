package lockfile

import (
	"strings"
)

func poetryPin(pin *Pin, entry, root table) {
	pin.addFiles(entry.tables("files"), root.table("metadata").table("files").tables(entry.text("name")))
	source := entry.table("source")
	pin.Source = strings.TrimSuffix(source.text("url")+"#"+source.text("resolved_reference"), "#")
	pin.Foreign = map[string]string{"git": Git, "url": URL, "directory": Local, "file": Local}[source.text("type")]
}
