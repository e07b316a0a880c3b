// Package capture runs a program against a model endpoint on loopback, finds the skills sections in what it sends,
// and compares them with a preview.
package capture

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// request has the fields that matter of the APIs of OpenAI and Anthropic.
type request struct {
	Model        string
	Stream       bool
	System       content
	Instructions content
	Messages     []message
	Input        input
	Tools        []tool

	wantsJSON bool
}

type message struct {
	Role, Type string
	Content    content
}

// content is a string, or a list of parts.
type content []part

type part struct{ Type, Text string }

// UnmarshalJSON takes what it can, since a part of an unknown shape holds no listing.
func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Text: text}}
		return nil
	}
	_ = json.Unmarshal(data, (*[]part)(c))
	return nil
}

// input is that of the responses API: the user's text, or a list of items.
type input []message

func (i *input) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]message)(i))
	}
	*i = input{{Role: "user"}}
	return (*i)[0].Content.UnmarshalJSON(data)
}

type tool struct {
	Name, Description    string
	Parameters           schema
	InputSchema          schema `json:"input_schema"`
	ParametersJSONSchema schema
	Function             *tool
	// raw is the whole definition, which the model pays for.
	raw string
}

type schema struct{ Required []string }

func (t *tool) UnmarshalJSON(data []byte) error {
	type plain tool
	_ = json.Unmarshal(data, (*plain)(t)) // a provider's own tools have other shapes
	if t.Function != nil {
		*t = *t.Function
	}
	t.raw = string(data)
	return nil
}

func (r *request) conversation() []message { return slices.Concat(r.Messages, r.Input) }

// texts yields each text that the model reads, with the role of its author. Tools' definitions are not among them.
func (r *request) texts(yield func(role, text string) bool) {
	for _, m := range append([]message{{Role: "system", Content: slices.Concat(r.System, r.Instructions)}},
		r.conversation()...) {
		for _, p := range m.Content {
			if p.Text != "" && !yield(m.Role, p.Text) {
				return
			}
		}
	}
}

// isOpening reports whether the model has yet to say anything.
func (r *request) isOpening() bool {
	return !slices.ContainsFunc(r.conversation(), func(m message) bool {
		return m.Role == "assistant" || m.Type == "function_call_output"
	})
}

// errand is the task that a sub-agent is given, followed by its name.
const errand = "Reply with one word. This is skillscope, capturing the prompt of "

var (
	subagentLine = regexp.MustCompile(`(?m)^- ([^\s:]+): `)
	pinnedSkill  = regexp.MustCompile(`^<skill name="([^"]{1,200})" path="`)
)

// subagents are those that deepagents' task tool offers.
func (r *request) subagents() (names []string) {
	for _, t := range r.Tools {
		required := slices.Sorted(slices.Values(slices.Concat(
			t.Parameters.Required, t.InputSchema.Required, t.ParametersJSONSchema.Required)))
		if t.Name != "task" || !slices.Equal(required, []string{"description", "subagent_type"}) {
			continue
		}
		_, offered, _ := strings.Cut(t.Description, ":\n- ")
		offered, _, _ = strings.Cut("- "+offered, "\n\n")
		for _, match := range subagentLine.FindAllStringSubmatch(offered, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// sender is the sub-agent that has our errand, or "".
func (r *request) sender() string {
	for role, text := range r.texts {
		if name, isErrand := strings.CutPrefix(text, errand); isErrand && role == "user" {
			return strings.TrimSpace(name)
		}
	}
	return ""
}

// sections finds the listings in a request. Of the user's messages it keeps only the names of pinned skills.
func (r *request) sections() (found []Section) {
	const mostInText = 5
	var pinned []string
	for role, text := range r.texts {
		if match := pinnedSkill.FindStringSubmatch(text); match != nil && role == "user" {
			pinned = append(pinned, match[1])
		} else {
			found = append(found, findSections(role, text, mostInText)...)
		}
	}
	for _, t := range r.Tools {
		found = append(found, findSections("system", t.Description, mostInText)...)
	}
	for i := range found {
		found[i].Pinned, found[i].Model = pinned, r.Model
		found[i].Senders = []string{r.sender()}
	}
	return found
}
