package hermes

import (
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// config is config.yaml. It has no keys if it is absent or damaged.
type config struct {
	path string
	top  *header.Value
}

func readConfig(host *agent.Host, path string) config {
	text, _ := host.ReadText(path)
	top, err := dialect.Parse(text)
	switch {
	case err == nil:
	case err.Failure == header.TooComplex:
		host.Skip("the settings in " + path)
	default:
		// The parser's own words could quote a secret.
		host.Report(agent.Problem{
			Rule: rules.InvalidSettings, Path: path, Line: max(err.Line, 1),
			Message: "this is not valid YAML, so the agent ignores the whole file",
			Fix:     "Check the indentation, colons and quotes here.",
		})
	}
	return config{path, top}
}

// get is nil where a key is missing.
func (c config) get(keys ...string) *header.Value {
	value := c.top
	for _, key := range keys {
		value = value.Get(key)
	}
	return value
}

// names has the items of a list, or one text, each with its place.
func (c config) names(keys ...string) (names []agent.Setting[string]) {
	value := c.get(keys...)
	if value == nil {
		return nil
	}
	items := value.Items
	if value.Kind == header.String {
		items = []*header.Value{value}
	}
	for _, item := range items {
		if name := trim(item.Text); name != "" {
			names = append(names, agent.Setting[string]{Value: name, Place: agent.Place{Path: c.path, Line: item.Line}})
		}
	}
	return names
}
