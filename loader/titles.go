package loader

import (
	"path"
	"strings"
)

// scopeTitles are the words for the folders that an agent finds by itself.
var scopeTitles = map[string]string{
	"project": "project", "user": "personal", "managed": "managed", "admin": "managed", "account": "account",
	"bundled": "built-in",
}

// giveTitles names each source for people. Where several that exist would have one title, each gets as much of its
// path as tells it from the others. The sources of one plugin share its name.
func giveTitles(sources []SourceState) {
	sharing := map[string][]*SourceState{}
	for i := range sources {
		source := &sources[i]
		word := scopeTitles[source.Scope()]
		switch {
		case source.Title != "":
		case source.PluginName != "":
			source.Title = source.PluginName
		case word == "":
			source.Title = source.Label
		default:
			source.Title = word
			if strings.HasPrefix(path.Base(source.Path), "command") {
				source.Title += " commands"
			}
			if source.Children > 0 {
				sharing[source.Title] = append(sharing[source.Title], source)
			}
		}
	}
	for _, namesakes := range sharing {
		if len(namesakes) > 1 {
			tellApart(namesakes)
		}
	}
}

func tellApart(sources []*SourceState) {
	holder := func(source *SourceState) string { return path.Dir(path.Clean(source.Path)) }
	alike := map[string]int{}
	for _, source := range sources {
		alike[path.Base(holder(source))]++
	}
	for _, source := range sources {
		dir := holder(source)
		switch name, above := path.Base(dir), path.Base(path.Dir(dir)); alike[name] {
		case 1:
			source.Title += " " + name
		case len(sources):
			source.Title += " " + above
		default:
			source.Title += " " + above + "/" + name
		}
	}
}
