package capture

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/prompt/tokens"
)

const warningsEnd = "</skill_load_warnings>"

// findCatalogue is the span of a deepagents section that is surely the middleware's: its locations, its warnings and
// its entries, with the template's text between them. Nothing marks where the prose before and after it gives way to
// the user's own prompt. The span is empty if there is no section.
func findCatalogue(text string) (start, end int) {
	start = len(text)
	if lines := locationLine.FindAllStringIndex(text, -1); lines != nil {
		last := max(slices.IndexFunc(lines, func(line []int) bool { return text[line[1]-1] == ')' }), 0)
		first := last
		for first > 0 && lines[first-1][1]+1 == lines[first][0] {
			first--
		}
		start, end = lines[first][0], lines[last][1]
		if strings.HasPrefix(strings.TrimLeft(text[end:], "\n"), warningsTag) {
			end += max(strings.Index(text[end:], warningsEnd)+len(warningsEnd), len(warningsTag))
		}
	}
	paths := readsPath.FindAllStringIndex(text, -1)
	if paths == nil {
		return min(start, end), end
	}
	last := 0
	for last+1 < len(paths) && strings.HasPrefix(text[paths[last][1]:], "\n- **") {
		last++
	}
	// The first entry starts at the nearest line that can start one.
	first := strings.LastIndex("\n"+text[:paths[0][0]], "\n- **")
	if first < 0 {
		return min(start, end), end
	}
	return min(start, first), max(end, paths[last][1])
}

// AddProse widens each deepagents section by the prose around it, where a preview shows that the prose is the
// middleware's. Where a preview has the real wording and none has this, it marks the section as OtherProse.
func (f *File) AddProse(previews []Preview) {
	for i := range f.Sections {
		section := &f.Sections[i]
		for _, preview := range previews {
			start, end := findCatalogue(preview.Text)
			if !preview.HasWording || !section.Format.isMiddleware() || start == end {
				continue
			}
			head, tail := strings.TrimLeft(preview.Text[:start], "\n"), strings.TrimRight(preview.Text[end:], "\n")
			section.OtherProse = !strings.HasSuffix(section.before, head) || !strings.HasPrefix(section.after, tail)
			if !section.OtherProse {
				section.Text = head + section.Text + tail
				section.Tokens = tokens.Count(section.Text)
				break
			}
		}
	}
}

func (f Format) isMiddleware() bool { return strings.HasPrefix(string(f), "deepagents") }
