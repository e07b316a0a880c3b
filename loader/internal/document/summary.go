package document

import (
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
)

var (
	// statedDescription is a description that stands in the body: in a code block, in bold, or in a list.
	statedDescription = regexp.MustCompile(`(?i)^(?:- )?\**description\**:\** +["']?([^>|\s].*?)["']?$`)
	// notProse starts a heading, a table, HTML, a picture, a list or a field.
	notProse = regexp.MustCompile(`^([#|<]|\[?!\[|[-*+] |\d+\. |\**(?i:name|description|version|author)\**:)`)
	comment  = regexp.MustCompile(`(?s)<!--.*?-->`)
)

// Summary is what the body offers for a description, on one line: one that it states near its top, or else its first
// prose. It is "" if there is neither.
func (d *Document) Summary() string {
	const enough, nearTop = 2000, 600
	at := 0
	for line := range strings.Lines(d.Body) {
		if at >= nearTop {
			break
		}
		at += len(line)
		line = chars.First(strings.TrimRight(line, "\r\n"), 2*enough)
		if stated := statedDescription.FindStringSubmatch(line); stated != nil {
			return strings.Clone(stated[1])
		}
	}
	var words []string
	inCode := false
	for line := range strings.Lines(comment.ReplaceAllString(chars.First(d.Body, 20*enough), "")) {
		line = strings.TrimSpace(line)
		isFence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
		inCode = inCode != isFence
		if line != "" && !inCode && !isFence && !notProse.MatchString(line) && !fenceLike.MatchString(line) {
			words = append(words, strings.TrimLeft(line, "> "))
		} else if len(words) > 0 {
			break
		}
	}
	return strings.Clone(chars.First(strings.Join(words, " "), enough))
}
