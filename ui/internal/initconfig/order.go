package initconfig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// WithOrder is the change that keeps an order of the sources in the configuration. The order holds indexes into the
// set-up's sources, and leaves out those that are switched off.
func WithOrder(setup *project.Setup, order []int) (edit.Change, error) {
	s := setup.Settings
	switch {
	case setup.FixedOrder:
		return edit.Change{}, fmt.Errorf("the order of %s is fixed; on Skills, o switches a skill off",
			setup.Library.Agent.Title)
	case s.Typed.Demo:
		return edit.Change{}, errors.New("the demo has no configuration to write to")
	case s.File == "":
		return newWithOrder(setup, order)
	case len(s.Typed.Sources) > 0 || len(s.Sources) != len(setup.Library.Sources):
		return edit.Change{}, fmt.Errorf(
			"these sources are not listed one by one in %s; Y copies the order as a command",
			setup.Machine.Abbreviate(s.File))
	}
	before, err := setup.Machine.ReadFile(s.File, 1<<20)
	if err != nil {
		return edit.Change{}, err
	}
	after, err := reorder(string(before), s.Profile, order, len(s.Sources))
	return edit.Change{Path: hostpath.Real(s.File), Before: before, After: []byte(after)}, err
}

func newWithOrder(setup *project.Setup, order []int) (edit.Change, error) {
	ordered := *setup
	ordered.Settings.Typed.Sources = nil
	ordered.Settings.Typed.Mounts = slices.Concat(setup.Settings.Typed.Mounts, setup.Found.ImpliedMounts)
	for _, i := range order {
		ordered.Settings.Typed.Sources = append(ordered.Settings.Typed.Sources, setup.Found.Specs[i])
	}
	if len(order) == 0 {
		return edit.Change{}, errors.New("every source is switched off")
	}
	lines, err := describeSources(&ordered)
	content := configHead + "\nagent: " + setup.Choice.Name + "\n" + strings.Join(lines, "\n") + "\n"
	return edit.Change{Path: hostpath.RealOnceMade(setup.Machine.Absolute(config.FileName)), IsNew: true,
		After: []byte(content)}, err
}

// reorder moves the items of the list of sources, each as it was written. In a list with an item on each line, the
// comments above an item move with it.
func reorder(text, profile string, order []int, count int) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return "", errors.New("the configuration has changed since it was read")
	}
	top := document.Content[0]
	list := cmp.Or(child(child(child(top, "profiles"), profile), "sources"), child(top, "sources"))
	if list == nil || len(list.Content) != count || len(order) == 0 {
		return "", errors.New("this order cannot be written as the list of sources; Y copies it as a command")
	}
	lines := slices.Collect(strings.Lines(text))
	if list.Style == yaml.FlowStyle {
		return reorderOnOneLine(lines, list, order)
	}
	hasFinalBreak := strings.HasSuffix(text, "\n")
	if !hasFinalBreak {
		lines[len(lines)-1] += "\n"
	}
	// An item runs from the end of the one before it to its own last line.
	ends := []int{list.Content[0].Line - 1}
	for strings.HasPrefix(strings.TrimSpace(lines[ends[0]-1]), "#") {
		ends[0]--
	}
	for _, item := range list.Content {
		ends = append(ends, lastLine(item))
	}
	moved := slices.Clone(lines[:ends[0]])
	for _, i := range order {
		moved = append(moved, lines[ends[i]:ends[i+1]]...)
	}
	after := strings.Join(append(moved, lines[ends[count]:]...), "")
	if !hasFinalBreak {
		after = strings.TrimRight(after, "\r\n")
	}
	return after, nil
}

func reorderOnOneLine(lines []string, list *yaml.Node, order []int) (string, error) {
	line := []rune(lines[list.Line-1])
	end := len([]rune(string(line)[:strings.LastIndexByte(string(line), ']')+1])) - 1
	if lastLine(list) != list.Line || end < list.Content[len(list.Content)-1].Column || list.LineComment != "" &&
		strings.Contains(list.LineComment, "]") {
		return "", errors.New("write the list of sources with one on each line, for its order to be changed from here")
	}
	var items []string
	for _, i := range order {
		stop := end
		if i+1 < len(list.Content) {
			stop = list.Content[i+1].Column - 1
		}
		items = append(items, strings.TrimRight(string(line[list.Content[i].Column-1:stop]), ", "))
	}
	lines[list.Line-1] = string(line[:list.Column]) + strings.Join(items, ", ") + string(line[end:])
	return strings.Join(lines, ""), nil
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func lastLine(node *yaml.Node) int {
	if len(node.Content) == 0 {
		return node.Line
	}
	return lastLine(node.Content[len(node.Content)-1])
}

// SourceChanges has the lines that a change adds and removes, without the credentials of any address.
func SourceChanges(change edit.Change) string {
	var changed strings.Builder
	for line := range strings.Lines(compare.Hunks(string(change.Before), string(change.After))) {
		if line[0] == '+' || line[0] == '-' {
			changed.WriteString(config.Redact(line))
		}
	}
	return changed.String()
}

// ForCode is the sources as the argument of the agent's constructor.
func ForCode(snapshot *loader.Snapshot) string {
	var quoted []string
	for _, source := range snapshot.Sources {
		quoted = append(quoted, strconv.Quote(source.Path))
	}
	return "skills=[" + strings.Join(quoted, ", ") + "]"
}
