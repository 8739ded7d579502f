package report

// ReleaseNotes is what a package's publisher says of the step between two releases. It is untrusted text.
type ReleaseNotes struct {
	// File is the changelog in the new release. It is empty when none gained anything.
	File string `json:"file,omitempty"`
	// Releases are in the changelog's own order.
	Releases []NotedRelease `json:"releases"`
	// Cut is true when the changelog gained more than is given.
	Cut bool `json:"cut,omitempty"`
	// Compare is the address of the repository's comparison.
	Compare string `json:"compare,omitempty"`
	// TagsGuessed is true when nothing in the package shows how its repository spells a tag.
	TagsGuessed bool `json:"tags_guessed,omitempty"`
}

// NotedRelease is one section of a changelog. Version is empty if the section names none.
type NotedRelease struct {
	Version string `json:"version"`
	Entries []Note `json:"entries"`
}

// Note is one item or paragraph of a changelog, as plain text.
type Note struct {
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
	// Breaking is true when the publisher marks it so.
	Breaking bool `json:"breaking,omitempty"`
}
