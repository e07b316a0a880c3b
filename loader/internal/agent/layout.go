package agent

import (
	"html"
	"regexp"
	"strings"
)

// XMLLayout is the specification's <available_skills>, which several agents write.
var XMLLayout = Layout{
	Format: "xml",
	Find: func(role, text string) (start, end int) {
		start, end = Element(role, text, "available_skills")
		if IsOutline(text[start:end]) {
			return 0, 0
		}
		return start, end
	},
	Entry:    regexp.MustCompile(`<skill>\s*<name>\s*((?s:.*?))\s*</name>`),
	End:      regexp.MustCompile(`(?s)(?:<location>\s*([^<]*?)\s*</location>\s*)?</skill>`),
	Unescape: html.UnescapeString, NamesOnly: namesAfterElements,
	IsDescribed: func(_, entry string) bool { return strings.Contains(entry, "<description>") },
}

var outline = regexp.MustCompile(`^<available_skills>\n  [^<\s].*\n(?:.*\n)*?    - `)

// IsOutline reports whether an <available_skills> element holds an indented list, and not elements.
func IsOutline(element string) bool { return outline.MatchString(element) }

// XMLEntry is the Listing.Entry of an agent that writes its entries with WriteXML.
var XMLEntry = []string{
	"  <skill>", "    <name>{name}</name>", "    <description>{description}</description>",
	"    <location>{path}</location>", "  </skill>",
}

// EscapeXML replaces the five characters for which XML has names.
var EscapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;").Replace

// WriteXML makes an entry with every value escaped. An empty description gets no element.
func WriteXML(name, description, location string) *Entry {
	described := ""
	if description != "" {
		described = "    <description>" + EscapeXML(description) + "</description>\n"
	}
	return &Entry{Description: description, Text: "  <skill>\n    <name>" + EscapeXML(name) + "</name>\n" + described +
		"    <location>" + EscapeXML(location) + "</location>\n  </skill>"}
}

var nameList = regexp.MustCompile(`^[^<]*?: ([^<]*?)(?:\s*\.\.\. and \d+ more)?\s*</available_skills>`)

// namesAfterElements reads the line in which an agent names the skills that are past its budget.
func namesAfterElements(text string) []string {
	_, rest, _ := strings.Cut(text, "<available_skills>")
	if end := strings.LastIndex(rest, "</skill>"); end >= 0 {
		rest = rest[end+len("</skill>"):]
	}
	if found := nameList.FindStringSubmatch(rest); found != nil {
		return strings.Split(found[1], ", ")
	}
	return nil
}

// ListedEntry is one skill in the text of a listing. Path is "" in a layout that has none.
type ListedEntry struct {
	Name, Path, Text string
	IsDescribed      bool
}

// Entries splits a listing.
func (l *Layout) Entries(text string) (entries []ListedEntry) {
	if l.Expand != nil {
		text = l.Expand(text)
	}
	starts := l.Entry.FindAllStringSubmatchIndex(text, -1)
	for i, at := range starts {
		lines := text[at[0]:]
		if i+1 < len(starts) {
			lines = text[at[0]:starts[i+1][0]]
		}
		if end := l.End.FindStringSubmatchIndex(lines); end != nil {
			entry := ListedEntry{Name: text[at[2]:at[3]], Path: lines[max(end[2], 0):max(end[3], 0)],
				Text: lines[:end[1]]}
			entry.IsDescribed = l.IsDescribed == nil || l.IsDescribed(entry.Name, entry.Text)
			if l.Unescape != nil {
				entry.Name, entry.Path = l.Unescape(entry.Name), l.Unescape(entry.Path)
			}
			entries = append(entries, entry)
		}
	}
	if l.NamesOnly != nil {
		for _, name := range l.NamesOnly(text) {
			entries = append(entries, ListedEntry{Name: name, Text: name})
		}
	}
	return entries
}

// IsProgram reports whether a message with this role was written by the program itself.
func IsProgram(role string) bool { return role == "system" || role == "developer" }

// Element is the span of the last element with a tag, in a message of the program's.
// It takes the innermost opening, since prose may name the tag before it is used.
func Element(role, text, tag string) (start, end int) {
	end = strings.LastIndex(text, "</"+tag+">")
	start = strings.LastIndex(text[:max(end, 0)], "<"+tag+">\n")
	if start < 0 || !IsProgram(role) {
		return 0, 0
	}
	return start, end + len("</"+tag+">")
}
