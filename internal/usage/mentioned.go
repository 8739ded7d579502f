package usage

import (
	"pkgdiff/internal/surface"
	"pkgdiff/internal/usage/check"
)

// word is a member's name, or one that is imported.
type word struct {
	text       string
	isImported bool
	// module is set for a default export, since nearly every module has one.
	module string
}

func wordOf(text string, isImported bool, module string) word {
	if !isImported || text != "default" {
		module = ""
	}
	return word{text, isImported, module}
}

// markMentioned matches by name what could not be resolved.
func (m *marker) markMentioned() {
	mentions := map[word][]line{}
	for file := range m.texts {
		notes := m.notes[before][file]
		for _, mention := range notes.Mentions {
			mentions[word{text: mention.Name}] = append(mentions[word{text: mention.Name}], line{file, mention.Line})
		}
		for _, site := range notes.Sites {
			w := wordOf(site.Node.Name, site.Node.Module != "", site.Node.Module)
			isUnresolved := site.Use == check.Reads && site.Grade == check.Fails || w.isImported && site.Grade != check.Fits
			if isUnresolved && w.text != "" {
				mentions[w] = append(mentions[w], line{file, site.Line})
			}
		}
	}
	type key struct {
		word
		moved *Moved
	}
	reached, common := map[key]*entry{}, m.builtInMembers()
	for _, e := range m.entries {
		k := key{wordOf(e.finding.Trace.Word, e.finding.Trace.IsImported, e.finding.Module), e.moved}
		if !e.rule.Harms() || e.isEcho || len(mentions[k.word]) == 0 {
			continue
		}
		if reached[k] == nil {
			reached[k] = &entry{}
			// A member that lists or texts have too is far more often theirs.
			isCommon := !k.isImported && common[k.text]
			for _, at := range mentions[k.word] {
				if m.reaches(at.file, e.moved) && (!isCommon || m.imports(at.file, e.moved)) {
					reached[k].suspect(at)
				}
			}
		}
		for _, u := range reached[k].possible {
			e.suspect(u.line)
		}
	}
}

// builtInMembers holds the names of the members of the language's own types.
func (m *marker) builtInMembers() map[string]bool {
	names := map[string]bool{}
	for _, builtIn := range m.programs[before].Language.BuiltIns {
		if builtIn.Type.Is(surface.Object) {
			for _, member := range builtIn.Type.Shape.Members {
				names[member.Name] = true
			}
		}
	}
	return names
}
