package header

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxDepth is where PyYAML exhausts Python's default recursion limit.
	maxDepth = 480
	// maxNodes bounds the tree, which costs some hundred bytes a node.
	maxNodes = 40_000
)

// Parse reads one YAML document. An empty one is Null.
func (d Dialect) Parse(text string) (*Value, *Error) {
	if rest, ok := strings.CutSuffix(text, "\r"); ok && d.FinalReturnIsText {
		return d.parseWithFinalReturn(rest)
	}
	if v := d.memo.plainFor(text); v != nil {
		return v, nil
	}
	if d.FinalNewline && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if v := d.parseSimple(text); v != nil {
		return v, nil
	}
	return d.parseGeneral(text)
}

func (d Dialect) parseWithFinalReturn(text string) (*Value, *Error) {
	d.FinalReturnIsText = false
	if _, err := d.Parse(text); err != nil {
		return nil, err
	}
	if strings.HasSuffix(text, ":") || strings.HasSuffix(text, " -") {
		text += " "
	}
	v, err := d.Parse(text + string(disguise('\r')))
	if err != nil {
		return nil, invalid(strings.Count(text, "\n")+1,
			"this parser takes the CR of the last CRLF for text after the value",
			"Save the file with LF line ends.")
	}
	return v, nil
}

func (d Dialect) parseGeneral(text string) (*Value, *Error) {
	if countSeparators(text) > maxNodes {
		return nil, &Error{Failure: TooComplex, Line: 1,
			Reason: fmt.Sprintf("the frontmatter has more than %d lines, commas and brackets", maxNodes),
			Fix:    "Move the data to a supporting file."}
	}
	masked := d.mask(text)
	root, err := d.memo.decode(masked)
	if !d.TabsSeparate && strings.Contains(text, "\t") {
		root, err = rejectBareTabs(masked, root)
	} else if err != nil && strings.Contains(text, "\t") {
		root, err = decode(allowTabs(masked))
	}
	if err != nil {
		return nil, err
	}
	if root == nil {
		return &Value{Kind: Null}, nil
	}
	if d.MustIndent {
		if err := checkIndentation(text, root); err != nil {
			return nil, err
		}
	}
	b := builder{Dialect: d, masked: masked != text || strings.ContainsAny(text, "\t"+string(disguise('\r'))),
		shared: map[*yaml.Node]*Value{}, anchors: map[string]bool{}}
	return b.build(root, 0)
}

func countSeparators(text string) (n int) {
	for _, separator := range []string{"\n", "\r", ",", "[", "{", "- ", "? "} {
		n += strings.Count(text, separator)
	}
	return n
}

var errorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func decode(text string) (*yaml.Node, *Error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil {
		err = decoder.Decode(&second)
		if errors.Is(err, io.EOF) {
			return first.Content[0], nil
		} else if err == nil {
			return nil, invalid(second.Line, "a second YAML document starts here", "Remove this marker.")
		}
	}
	failure := &Error{Reason: err.Error()}
	if m := errorLine.FindStringSubmatch(failure.Reason); m != nil {
		failure.Line, _ = strconv.Atoi(m[1])
		failure.Reason = failure.Reason[len(m[0]):]
	}
	if strings.Contains(failure.Reason, "exceeded max depth") {
		return nil, tooDeep(failure.Line)
	}
	return nil, failure
}

func tooDeep(line int) *Error {
	return &Error{Failure: Raises, Line: max(line, 1),
		Reason: fmt.Sprintf("the YAML is nested more than %d levels deep", maxDepth), Fix: "Flatten this value."}
}

var (
	tabStartingBlock = regexp.MustCompile(`([|>][-+]?\s*\n +)\t`)
	tabAfterDash     = regexp.MustCompile(`(?m)^( *-)[ \t]*\t`)
)

// allowTabs rewrites the two legal tabs that go-yaml refuses.
func allowTabs(text string) string {
	return tabAfterDash.ReplaceAllString(tabStartingBlock.ReplaceAllString(text, "${1}"+string(disguise('\t'))), "$1 ")
}

// rejectBareTabs applies PyYAML's rule that a tab may stand only in quotes,
// block text and comments. With tabs disguised as letters, any other tab
// breaks the parse or lands in a plain scalar.
func rejectBareTabs(text string, parsed *yaml.Node) (*yaml.Node, *Error) {
	tab := string(disguise('\t'))
	disguised, err := decode(strings.ReplaceAll(text, "\t", tab))
	if err != nil || disguised == nil {
		return nil, err
	}
	line := 0
	walk(disguised, func(n *yaml.Node) {
		if line == 0 && isPlain(n) && strings.Contains(n.Value, tab) {
			line = n.Line
		}
	})
	switch {
	case line > 0:
		return nil, invalid(line, "a tab stands outside quotes", "Use spaces.")
	case parsed == nil: // go-yaml alone refuses block text that starts with a tab
		return disguised, nil
	}
	return parsed, nil
}

// checkIndentation rejects a line in column 0 that only continues a value.
func checkIndentation(text string, root *yaml.Node) *Error {
	if root.Kind != yaml.MappingNode || root.Style&yaml.FlowStyle != 0 {
		return nil
	}
	starts := map[int]bool{}
	for i, child := range root.Content {
		starts[child.Line] = starts[child.Line] || i%2 == 0
		if child.Kind == yaml.SequenceNode && child.Style&yaml.FlowStyle == 0 {
			for _, item := range child.Content {
				starts[item.Line] = true
			}
		}
	}
	for i, line := range strings.Split(text, "\n") {
		bare := strings.TrimSpace(line)
		if bare != "" && !starts[i+1] && !strings.ContainsRune(" #]}", rune(line[0])) && bare != "-" && bare != "..." &&
			i+1 >= root.Line {
			return invalid(i+1, "this line continues a value but is not indented", "Indent it by two spaces.")
		}
	}
	return nil
}

func walk(n *yaml.Node, visit func(*yaml.Node)) {
	visit(n)
	for _, child := range n.Content {
		walk(child, visit)
	}
}

func isPlain(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style&^yaml.TaggedStyle == 0
}

// Mapping is the header if it parses as one, and otherwise nil.
func (d Dialect) Mapping(text string) *Value {
	if value, err := d.Parse(text); err == nil && value.Kind == Map {
		return value
	}
	return nil
}
