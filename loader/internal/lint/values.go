package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/spelling"
)

func missing(f *File, c fault.Missing) {
	switch similar := f.Similar(c.Key); {
	case f.Fields.Get(c.Key) != nil:
		f.report(note{key: c.Key, message: c.Key + " is blank", fix: "Give it a value:\n" + f.suggestedField(c.Key)})
	case similar != nil:
		typed := similar.Key.Text
		f.report(note{
			key:     typed,
			message: fmt.Sprintf("there is no %q: the agent does not take %s for it", c.Key, chars.Quoted(typed)),
			fix:     fmt.Sprintf("Change the key to %q.", c.Key),
			edits:   f.renameKey(similar.Key, c.Key),
		})
	default:
		var edits []Edit
		// The specification has the name equal the folder's. A description has no such right answer.
		if c.Key == "name" && f.FirstLine > 1 && spelling.SuggestName(f.Found.Folder) == f.Found.Folder {
			edits = f.insertBelow(f.FirstLine-1, "name: "+plainOrQuoted(f.Found.Folder))
		}
		f.report(note{
			edits: edits, subject: c.Key, line: max(f.FirstLine-1, 1), bare: true,
			message: fmt.Sprintf("the frontmatter has no %q", c.Key),
			fix:     "Add this line below the opening fence:\n" + f.suggestedField(c.Key),
		})
	}
}

func plainOrQuoted(name string) string {
	if value, err := header.PyYAML().Parse("name: " + name); err != nil || value.Get("name").Kind != header.String {
		return header.Quote(name)
	}
	return name
}

func (f *File) suggestedFields() string {
	return f.suggestedField("name") + "\n" + f.suggestedField("description")
}

func (f *File) suggestedField(key string) string {
	const most = 200
	if key == "name" {
		return "name: " + plainOrQuoted(spelling.SuggestName(f.Found.Folder))
	}
	opening := f.Content.Meant().Summary()
	if cut := chars.First(opening, most); len(cut) < len(opening) {
		opening = strings.TrimSpace(cut[:strings.LastIndexByte(cut, ' ')+1])
	}
	return "description: " + header.Quote(cmp.Or(opening, "What it does, and when to use it."))
}

func notText(f *File, c fault.NotText) {
	value := f.Fields.Get(c.Key)
	if value.Kind < header.List && c.Printed == f.written(c.Key) {
		return
	}
	fix, edits := f.makeText(c.Key)
	f.report(note{
		key: c.Key, fix: fix, edits: edits,
		message: fmt.Sprintf("YAML reads %s as %s, so the agent gets %s", c.Key, value.Kind, chars.Quoted(c.Printed)),
	})
}

func textRequired(f *File, c fault.TextRequired) {
	fix, edits := f.makeText(c.Key)
	f.report(note{
		key: c.Key, fix: fix, edits: edits,
		message: fmt.Sprintf("%s is %s, and the agent requires text", c.Key, f.Fields.Get(c.Key).Kind),
	})
}

// makeText is the fix for a value that YAML does not read as text.
func (f *File) makeText(key string) (fix string, edits []Edit) {
	value, written := f.Fields.Get(key), f.written(key)
	isOnOneLine := value.Kind < header.List || strings.HasSuffix(written, "]") || strings.HasSuffix(written, "}")
	switch {
	case value.Kind == header.Null && (key == "name" || key == "description"):
		// Without the key, the skill would be dropped.
		return "Give it a value:\n" + f.suggestedField(key), nil
	case value.Kind == header.Null:
		return "Give it a value, or delete the line.", nil
	case written == "" || len(written) >= judge.MaxDescription || !isOnOneLine:
		return "Write it as one quoted string.", nil
	}
	quoted := key + ": " + header.Quote(written)
	if !strings.ContainsAny(written, "#&*!") {
		edits = f.rewriteEntry(key, quoted)
	}
	return "Quote it:\n" + quoted, edits
}

func cut(f *File, c fault.Cut) {
	f.report(note{
		key: c.Key,
		message: fmt.Sprintf("%s has %d characters and the agent keeps %d, so it loses %s",
			c.Key, c.Length, c.Limit, chars.Quoted(c.Lost)),
		fix: "Shorten it by " + chars.Counted(c.Length-c.Limit, "character") + ".",
	})
}

var commaInside = regexp.MustCompile(`\([^)]*,`)

// splitTools reports a split inside parentheses.
func splitTools(f *File, c fault.SplitTools) {
	const mostChecked = 500
	var meant []string
	depth, first := 0, -1
	for i, name := range c.Names[:min(len(c.Names), mostChecked)] {
		if depth > 0 {
			meant[len(meant)-1] += " " + name
		} else {
			meant = append(meant, name)
		}
		depth += strings.Count(name, "(") - strings.Count(name, ")")
		if depth > 0 && first < 0 && i+1 < len(c.Names) {
			first = i
		}
	}
	if first < 0 {
		return
	}
	fix := "This release cannot keep a space inside a tool: remove it."
	var edits []Edit
	if c.ListsWork {
		// Every agent reads a list of lines, and the reference validator refuses one in brackets.
		list := []string{"allowed-tools:"}
		for _, name := range meant {
			list = append(list, "  - "+header.Quote(strings.TrimSuffix(name, ",")))
		}
		fix = "Write a list:\n" + strings.Join(list, "\n")
		// The names have lost their commas, which matters inside parentheses.
		written := f.written("allowed-tools")
		if commaInside.MatchString(written) && !slices.ContainsFunc(meant, commaInside.MatchString) {
			fix = "Write a list, with each tool in quotes on a line of its own."
		}
		if depth == 0 && len(c.Names) <= mostChecked &&
			!strings.Contains(written, " #") && !commaInside.MatchString(written) {
			edits = f.rewriteEntry("allowed-tools", list...)
		}
	}
	f.report(note{
		key: "allowed-tools", fix: fix, edits: edits,
		message: fmt.Sprintf("the agent splits one tool into %s and %s",
			chars.Quoted(c.Names[first]), chars.Quoted(c.Names[first+1])),
	})
}

func multiLineDescription(f *File) {
	if strings.Contains(strings.TrimSpace(f.Description), "\n") {
		f.report(note{
			key: "description", bare: true,
			message: "the description keeps its line breaks in the prompt",
			fix:     `Start it with ">-" and leave no blank line inside.`,
		})
	}
}

// shownValues yields the keys that are set and may reach the prompt, each with the agent's text for it.
func (f *File) shownValues(yield func(key, text string) bool) {
	values := [...]struct{ key, text string }{
		{"name", f.Name}, {"description", f.Description}, {"license", f.License},
		{"compatibility", f.Compatibility}, {"allowed-tools", strings.Join(f.AllowedTools, " ")},
	}
	for _, value := range values {
		if f.Fields.Get(value.key) != nil && !yield(value.key, value.text) {
			return
		}
	}
}

func cutByComment(f *File) {
	if !strings.Contains(f.Text, " #") {
		return
	}
	for key := range f.shownValues {
		value := f.Fields.Get(key)
		if !value.Plain && value.Kind != header.Null {
			continue
		}
		whole := f.writtenUpToComment(key)
		if lost := lostToComment(key, whole); lost != "" {
			f.report(note{
				key:     key,
				message: fmt.Sprintf(`" #" starts a YAML comment, so %s loses %s`, key, chars.Quoted("#"+lost)),
				fix:     "Quote the value:\n" + key + ": " + header.Quote(whole),
				edits:   f.quoteWhole(key, whole),
			})
		}
	}
}

// quoteWhole returns the edit that quotes a value together with its comment. It does so only for a one-line description
// or compatibility, because after any other value the comment is probably meant as one.
func (f *File) quoteWhole(key, whole string) []Edit {
	if key != "description" && key != "compatibility" {
		return nil
	}
	if whole == f.written(key) {
		return f.rewriteEntry(key, key+": "+header.Quote(whole))
	}
	return nil
}

// writtenUpToComment joins the lines of a plain value as far as the first that has a comment. It is "" if none has.
func (f *File) writtenUpToComment(key string) string {
	whole := f.written(key)
	for line := f.LineOf(key) + 1; !strings.Contains(" "+whole, " #") && len(whole) < judge.MaxDescription; line++ {
		next := string(f.Content.Line(line))
		if !strings.HasPrefix(next, " ") || strings.HasPrefix(strings.TrimSpace(next), "#") {
			return ""
		}
		whole = strings.TrimSpace(whole + " " + strings.TrimSpace(next))
	}
	return whole
}

// lostToComment returns the text that " #" has cut from a value, or "" if it looks like a real comment. A real comment
// has a space after the sign, unless it finishes a description's unfinished sentence.
func lostToComment(key, whole string) string {
	kept, lost, _ := strings.Cut(" "+whole, " #")
	if lost == "" || len(whole) >= 4*judge.MaxDescription {
		return ""
	}
	endsSentence := strings.ContainsAny(lost[len(lost)-1:], ".!?")
	kept = strings.TrimPrefix(kept, " ")
	midSentence := key == "description" && strings.TrimRight(kept, " .!?。") == kept && endsSentence
	if lost[0] == ' ' && !midSentence {
		return ""
	}
	return lost
}
