package render

import (
	"cmp"
	"strings"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/report"
)

const (
	// topicItems is how many of a topic's items are named without --all.
	topicItems = 12
	topicWidth = 100
)

// details leads with what a user decides by, and keeps the rest for --all.
func (p *printer) details(d *report.Details) {
	p.release(d.Ecosystem, d.Side)
	var rows [][]span
	fact := func(label string, s style, lines ...string) {
		for _, line := range lines {
			if line != "" {
				rows, label = append(rows, []span{{faint, label}, {s, p.clip(line)}}), ""
			}
		}
	}
	fact("summary", plain, d.Summary)
	fact("deprecated", red, d.Deprecated)
	fact("yanked", red, d.Yanked)
	if d.Registry != "" {
		const unknown = "not given by the registry"
		fact("publisher", plain, cmp.Or(d.Publisher, unknown)+publisherSince(d))
		fact("published", plain, cmp.Or(date(d.Published), unknown)+laterUpload(d))
	}
	if fact("install scripts", yellow, d.InstallScripts...); len(d.InstallScripts) == 0 && d.Outline != nil {
		fact("install scripts", plain, "none")
	}
	for _, topic := range d.Outline {
		fact(topic.Label, plain, p.topicLines(topic)...)
	}
	fact("size", plain, count(d.Files, "file")+", "+bytesize.Format(d.Unpacked)+" unpacked"+labelled(", packed in ", size(d.Size)))
	fact("provenance", plain, d.Provenance)
	fact("licence", plain, d.License)
	fact("tags", plain, strings.Join(d.Tags, ", "))
	if p.All {
		fact("digest", plain, d.Digest)
	}
	p.table(rows)
	p.notes(d.Notes)
	switch {
	case p.All:
		p.wholeManifest(d)
	case len(d.Artifacts) > 1:
		p.say(faint, "--all adds the digest, the whole manifest and the release's "+count(len(d.Artifacts), "artifact"))
	default:
		p.say(faint, "--all adds the digest and the whole manifest")
	}
}

func publisherSince(d *report.Details) string {
	switch {
	case d.PublisherSince.IsZero():
		return ""
	case d.PublisherSince.Equal(d.Published):
		return ", who had not published this package before"
	}
	return ", who has published this package since " + date(d.PublisherSince)
}

func laterUpload(d *report.Details) string {
	if date(d.Side.Published) == date(d.Published) {
		return ""
	}
	return ", and this file on " + date(d.Side.Published)
}

func (p *printer) topicLines(topic report.Topic) (lines []string) {
	items := topic.Items
	if len(items) == 0 && topic.MayBeNone {
		return []string{"none"}
	}
	if more := len(items) - topicItems; more > 1 && !p.All {
		items = append(items[:topicItems:topicItems], "and "+number(more)+" more")
	}
	for _, item := range items {
		switch last := len(lines) - 1; {
		case last < 0:
			lines = []string{item}
		case len(lines[last])+len(item) > topicWidth:
			lines[last] += ","
			lines = append(lines, item)
		default:
			lines[last] += ", " + item
		}
	}
	return lines
}

func (p *printer) wholeManifest(d *report.Details) {
	var values, artifacts [][]span
	for _, value := range d.Manifest {
		values = append(values, []span{{faint, value.Field}, {bold, value.Key}, {plain, value.Value}})
	}
	if len(values) > 0 {
		p.heading("Manifest")
		p.table(values)
	}
	for _, artifact := range d.Artifacts {
		artifacts = append(artifacts, []span{{plain, artifact.Name}, {plain, size(artifact.Size)}, {faint, artifact.Digest}})
	}
	if len(artifacts) > 1 {
		p.heading("Artifacts")
		p.table(artifacts, 1)
	}
}
