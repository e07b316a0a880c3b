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
		return Element(role, text, "available_skills")
	},
	Entry:    regexp.MustCompile(`<skill>\s*<name>\s*((?s:.*?))\s*</name>`),
	End:      regexp.MustCompile(`(?s)(?:<location>\s*([^<]*?)\s*</location>\s*)?</skill>`),
	Unescape: html.UnescapeString,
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
