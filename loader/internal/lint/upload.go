package lint

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/chars"
)

// These follow the Agent Skills overview in the Claude API's manual, and the page on skills in Claude Code's.
var (
	uploadKeys = []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
	uploadName = regexp.MustCompile(`^[a-z0-9-]{1,64}$`)
	markupTag  = regexp.MustCompile(`</?[A-Za-z][^<>]*>`)
)

const longestUploadDescription = 1024

// refusedOnUpload is for a skill in a zip, which is how one is uploaded. No agent on this machine has these rules.
func refusedOnUpload(f *File) {
	if !f.IsPacked {
		return
	}
	refuse := func(key, flaw, fix string) {
		f.report(note{key: key, message: "an upload to claude.ai or the Claude API refuses " + flaw, fix: fix})
	}
	textOf := func(key string) string {
		if value := f.Fields.Get(key); value != nil {
			return value.Text
		}
		return ""
	}
	switch name := textOf("name"); {
	case !uploadName.MatchString(name):
		refuse("name", "a name that is not 1 to 64 lower-case letters, digits and hyphens", "Write such a name.")
	case strings.Contains(name, "claude") || strings.Contains(name, "anthropic"):
		refuse("name", `a name with "claude" or "anthropic" in it`, "Choose another name.")
	}
	switch description := textOf("description"); {
	case markupTag.MatchString(description):
		refuse("description",
			"a description with a tag in it, such as "+chars.Quoted(markupTag.FindString(description)),
			"Write it without the angle brackets.")
	case description == "" || utf8.RuneCountInString(description) > longestUploadDescription:
		refuse("description", "a description that is empty, or over 1,024 characters", "Write one within those limits.")
	}
	for _, field := range f.checkedFields() {
		if key := field.Key.Text; !slices.Contains(uploadKeys, key) {
			refuse(key, "the key "+chars.Quoted(key), "Delete it, or move it under metadata.")
		}
	}
}
