package capture

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
)

// Format is the layout of a listing. It is the name of the agent that writes it, except for XML.
type Format string

// XML is the specification's <available_skills>, which several agents write.
const XML Format = "xml"

// layout tells a format's section from the text around it, and its entries from each other.
type layout struct {
	format Format
	// find returns the section, or "". It takes care to leave out what the user wrote around it.
	find func(text string) string
	// entry matches the start of one, with its name; last its end, with any path.
	entry, last *regexp.Regexp
}

var (
	locationLine = regexp.MustCompile("(?m)^\\*\\*(.*) Skills\\*\\*: `(.*)`(?: \\(higher priority\\))?$")
	boldEntry    = regexp.MustCompile(`(?m)^- \*\*(.+?)\*\*: `)
	claudeList   = regexp.MustCompile(`(?m)^.* with the Skill tool:\n\n(- .*(?:\n[^<\n].*)*)`)
	readsPath    = regexp.MustCompile("(?m)^  (?:->|→) Read `(.*)` for full instructions(\n  → Import: .*)?")
	plainEntry   = regexp.MustCompile(`(?m)^- (.+?)(?:: | \(.*?\): |:?$)`)
	filePath     = regexp.MustCompile(`(?m)\(file: (.*)\)$`)
	pathAlias    = regexp.MustCompile("(?m)^- `(r\\d+)` = `(.*)`$")
)

var layouts = []layout{
	{"deepagents-js", func(text string) string {
		if !strings.Contains(text, "\n  → Read `") {
			return ""
		}
		return findMiddleware(text)
	}, boldEntry, readsPath},
	{"deepagents", findMiddleware, boldEntry, readsPath},
	{"claude", findClaude, plainEntry, regexp.MustCompile(`()(?s:.*\S)`)},
	{"codex", findCodex, regexp.MustCompile("(?m)^- ([^`\n]+?): .*\\(file: "), filePath},
	{XML, func(text string) string {
		return between(text, "<available_skills>", "</available_skills>")
	}, regexp.MustCompile(`<skill>\s*<name>\s*((?s:.*?))\s*</name>`),
		regexp.MustCompile(`(?s)(?:<location>\s*([^<]*?)\s*</location>\s*)?</skill>`)},
}

// between takes the innermost opening, since prose may name the tag before it is used.
func between(text, opening, closing string) string {
	end := strings.LastIndex(text, closing)
	start := strings.LastIndex(text[:max(end, 0)], opening+"\n")
	if start < 0 {
		return ""
	}
	return text[start : end+len(closing)]
}

func findMiddleware(text string) string {
	start, end := findCatalogue(text)
	return text[start:end]
}

func findCodex(text string) string {
	// Copilot has the same tag, around advice with no list.
	if section := between(text, "<skills_instructions>", "</skills_instructions>"); filePath.MatchString(section) {
		return section
	}
	return ""
}

func findClaude(text string) string {
	if list := claudeList.FindStringSubmatch(text); list != nil {
		return list[1]
	}
	return ""
}

// findSection looks only at what the program itself tells the model, and never at what a user or a tool has said.
func findSection(role, text string) (Section, bool) {
	if role == "user" {
		// For some models, Claude Code sends its list as a part of the user's message, in a block of its own.
		block, isBlock := strings.CutPrefix(text, "<system-reminder>\n")
		heading, _, _ := strings.Cut(block, "\n")
		list := findClaude(block)
		return Section{Format: "claude", Text: list},
			isBlock && list != "" && strings.HasPrefix(block, heading+"\n\n"+list+"\n</system-reminder>")
	}
	for _, l := range layouts {
		if found := l.find(text); found != "" && (role == "system" || role == "developer") {
			before, after, _ := strings.Cut(text, found)
			return Section{Format: l.format, Text: found, before: before, after: after}, true
		}
	}
	return Section{}, false
}

func (f Format) layout() *layout {
	if at := slices.IndexFunc(layouts, func(l layout) bool { return l.format == f }); at >= 0 {
		return &layouts[at]
	}
	return nil
}

// Entry is one skill in a listing. Path is "" in a format that has none.
type Entry struct{ Name, Path, Text string }

// Entries splits a listing. Any aliases of folders are spelt out, since their numbers are chance.
func (f Format) Entries(text string) (entries []Entry) {
	l := f.layout()
	var aliases []string
	for _, alias := range pathAlias.FindAllStringSubmatch(text, -1) {
		aliases = append(aliases, "(file: "+alias[1]+"/", "(file: "+alias[2]+"/")
	}
	text = strings.NewReplacer(aliases...).Replace(text)
	starts := l.entry.FindAllStringSubmatchIndex(text, -1)
	for i, at := range starts {
		lines := text[at[0]:]
		if i+1 < len(starts) {
			lines = text[at[0]:starts[i+1][0]]
		}
		if end := l.last.FindStringSubmatchIndex(lines); end != nil {
			entry := Entry{Name: text[at[2]:at[3]], Path: lines[max(end[2], 0):max(end[3], 0)], Text: lines[:end[1]]}
			if f == XML {
				entry.Name, entry.Path = html.UnescapeString(entry.Name), html.UnescapeString(entry.Path)
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// Location is a source as deepagents names it to the model.
type Location struct{ Label, Path string }

// Locations finds those of a section, lowest priority first.
func Locations(text string) (locations []Location) {
	if first := boldEntry.FindStringIndex(text); first != nil && locationLine.MatchString(text[:first[0]]) {
		text = text[:first[0]] // a description may look like one
	}
	for _, match := range locationLine.FindAllStringSubmatch(text, -1) {
		locations = append(locations, Location{match[1], match[2]})
	}
	return locations
}

// Sender names who sent a section.
func (s Section) Sender() string { return cmp.Or(s.Senders[0], "main") }
