package prompt

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/skillscope/skillscope/loader"
)

// Section is the text that an agent adds to its system prompt.
type Section struct {
	Text string
	// Entries are the parts that the listed skills wrote, in order.
	Entries []Entry
	// Warnings is the block of source errors; it is empty if there is none.
	Warnings Span
	// Err is set if Text had to be cut short.
	Err error
}

// Span is a range of bytes in Section.Text.
type Span struct{ Start, End int }

// Entry is one skill's lines, without the last line feed.
type Entry struct {
	Span
	Skill *loader.Copy
}

// After returns the section as it follows a system prompt of the user's own.
func (s Section) After(system string, agent loader.Agent) Section {
	if system == "" || s.Text == "" {
		s.Text = system + s.Text
		return s
	}
	lead := system + agent.Listing.Separator
	shift := func(span Span) Span { return Span{span.Start + len(lead), span.End + len(lead)} }
	s.Text, s.Warnings, s.Entries = lead+s.Text, shift(s.Warnings), slices.Clone(s.Entries)
	for i := range s.Entries {
		s.Entries[i].Span = shift(s.Entries[i].Span)
	}
	return s
}

// Render lays out a snapshot as its agent would.
func Render(snapshot *loader.Snapshot, wording Wording) Section {
	listing := snapshot.Agent.Listing
	if len(snapshot.Listed) == 0 && listing.HasWhenEmpty && !wording.custom {
		return Section{Text: listing.WhenEmpty}
	}
	r := renderer{snapshot: snapshot, listing: listing, wording: wording.complete(listing)}
	size := 4 << 10
	for _, skill := range snapshot.Listed {
		size += len(skill.Name) + len(skill.Description) + len(skill.Path) + len(skill.License) +
			len(skill.Compatibility) + 80
	}
	r.out.Grow(size)
	for i, p := range r.wording.template {
		r.out.WriteString(p.literal)
		r.slotAt, r.slotStart = i, r.out.Len()
		switch p.slot {
		case slotLocations:
			r.locations()
		case slotWarnings:
			r.warnings()
		case slotList:
			r.list()
		}
	}
	r.section.Text = r.out.String()
	return r.section
}

type renderer struct {
	snapshot *loader.Snapshot
	listing  loader.Listing
	wording  Wording
	out      strings.Builder
	section  Section
	// The slot being filled, and what patterns have added, for DollarPatterns.
	slotAt, slotStart, expanded int
}

func (r *renderer) locations() {
	var lines []string
	for _, source := range r.snapshot.Sources {
		lines = append(lines, fmt.Sprintf("**%s Skills**: `%s`", source.PromptLabel, source.Path))
	}
	if len(lines) == 0 {
		r.write(r.listing.NoSources)
		return
	}
	r.write(strings.Join(lines, "\n") + " (higher priority)")
}

func (r *renderer) list() {
	if len(r.snapshot.Listed) == 0 {
		var paths []string
		for _, source := range r.snapshot.Sources {
			paths = append(paths, r.listing.PathQuote+source.Path+r.listing.PathQuote)
		}
		r.write(strings.Replace(r.wording.empty, "{paths}", strings.Join(paths, " or "), 1))
		return
	}
	layout := make([]template, len(r.listing.Entry))
	for i, line := range r.listing.Entry {
		layout[i], _ = parseFields(line) // a test parses every agent's
	}
	r.write(r.snapshot.Preface)
	entries := make([]Entry, len(r.snapshot.Listed))
	var text []byte
	for i, skill := range r.snapshot.Listed {
		written, runsOn := skill.Entry()
		if i > 0 && !runsOn {
			r.out.WriteByte('\n')
		}
		start := r.out.Len()
		text = append(text[:0], written...)
		if len(text) == 0 {
			text = r.appendEntry(text, layout, skill.Skill)
		}
		if r.listing.DollarPatterns {
			r.write(string(text))
		} else {
			r.out.Write(text)
		}
		entries[i] = Entry{Span{start, r.out.Len()}, skill}
	}
	r.write(r.snapshot.Postscript)
	if r.section.Entries == nil {
		r.section.Entries = entries
	}
}

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#x27;")

func (r *renderer) appendEntry(text []byte, layout []template, skill *loader.Skill) []byte {
	name, description := skill.Name, skill.Description
	if r.listing.EscapeHTML {
		name, description = htmlEscaper.Replace(name), htmlEscaper.Replace(description)
	}
	for i, line := range layout {
		if len(skill.AllowedTools) == 0 && line.has("tools") || skill.Module == "" && line.has("if module") {
			continue
		}
		if i > 0 {
			text = append(text, '\n')
		}
		for _, p := range line {
			text = append(text, p.literal...)
			switch p.slot {
			case "name":
				text = append(text, name...)
			case "description":
				text = append(text, description...)
			case "path":
				text = append(text, skill.Path...)
			case "tools":
				text = append(text, strings.Join(skill.AllowedTools, ", ")...)
			case "annotations":
				text = append(text, annotations(skill)...)
			}
		}
	}
	return text
}

func annotations(skill *loader.Skill) string {
	switch {
	case skill.License != "" && skill.Compatibility != "":
		return " (License: " + skill.License + ", Compatibility: " + skill.Compatibility + ")"
	case skill.License != "":
		return " (License: " + skill.License + ")"
	case skill.Compatibility != "":
		return " (Compatibility: " + skill.Compatibility + ")"
	}
	return ""
}

// maxExpansion bounds what "$'" and its kin may add, since each repeats a part of the template.
const maxExpansion = 32 << 20

// write adds the text of a slot, expanding the patterns of JavaScript's String.replace where the agent does.
func (r *renderer) write(text string) {
	for r.listing.DollarPatterns {
		at := strings.IndexByte(text, '$')
		if at < 0 || at+1 == len(text) {
			break
		}
		if r.expanded > maxExpansion {
			r.section.Err = errors.New(`the "$" patterns in the skills expand to more than 32 MB`)
			break
		}
		r.out.WriteString(text[:at])
		replacement := text[at : at+2]
		switch text[at+1] {
		case '$':
			replacement = "$"
		case '&':
			replacement = "{" + r.wording.template[r.slotAt].slot + "}"
		case '`':
			replacement = r.out.String()[:r.slotStart]
		case '\'':
			replacement = r.wording.template[r.slotAt+1:].unfilled()
		}
		r.out.WriteString(replacement)
		r.expanded += len(replacement)
		text = text[at+2:]
	}
	r.out.WriteString(text)
}

func (t template) unfilled() string {
	var text strings.Builder
	for _, p := range t {
		text.WriteString(p.literal)
		if p.slot != "" {
			text.WriteString("{" + p.slot + "}")
		}
	}
	return text.String()
}

func (r *renderer) warnings() {
	const most, longest, cutMark = 20, 1000, "... [truncated]"
	all := r.snapshot.Warnings
	if len(all) == 0 || !r.listing.Warnings {
		return
	}
	r.out.WriteString("\n\n")
	start := r.out.Len()
	r.out.WriteString("<skill_load_warnings>\n" + r.wording.notice + "\n**Skill Loading Warnings:**\n")
	item := func(text string) { r.out.WriteString("- " + htmlEscaper.Replace(quoteASCII(text)) + "\n") }
	for _, warning := range all[:min(len(all), most)] {
		if runes := []rune(warning); len(runes) > longest {
			warning = string(runes[:longest-len(cutMark)]) + cutMark
		}
		item(warning)
	}
	if more := len(all) - most; more > 0 {
		item(strings.NewReplacer("{count}", strconv.Itoa(more), "{s}", "s"[:min(more-1, 1)]).Replace(r.wording.omitted))
	}
	r.out.WriteString("</skill_load_warnings>")
	r.section.Warnings = Span{start, r.out.Len()}
}

// quoteASCII is Python's json.dumps of a string.
func quoteASCII(text string) string {
	out := []byte{'"'}
	for _, unit := range utf16.Encode([]rune(text)) {
		switch short := strings.IndexRune("\"\\\n\r\t\b\f", rune(unit)); {
		case short >= 0:
			out = append(out, '\\', `"\nrtbf`[short])
		case unit >= ' ' && unit <= '~':
			out = append(out, byte(unit))
		default:
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return string(append(out, '"'))
}
