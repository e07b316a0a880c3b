package deepagents

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

// Python is the PyPI package.
func Python() agent.Family {
	return agent.Family{
		Name: "deepagents", Traits: pythonTraits,
		Known:   []string{"0.4.12", "0.5.3", "0.6.2", "0.7.8", "0.7.32"},
		Release: func(v versions.Version) agent.Agent { return newPython(v) },
	}
}

type python struct {
	version versions.Version
	// These are asked for each file, so they are worked out once.
	catchesLinkErrors, includesTools bool
	readLimit                        int
	tools                            toolsSyntax
}

// toolsSyntax is how a release reads allowed-tools.
type toolsSyntax uint8

const (
	splitAtSpace toolsSyntax = iota
	splitAndTrimCommas
	listOrSplit
)

func newPython(v versions.Version) python {
	p := python{version: v, catchesLinkErrors: v.From("0.5.5"), includesTools: v.From("0.7.22")}
	switch {
	case v.From("0.7.0"):
		p.tools = listOrSplit
	case v.From("0.4.0"):
		p.tools = splitAndTrimCommas
	}
	// At first read_file's default decides, and later the limit that the prompt tells the model to pass.
	p.readLimit = 500
	switch {
	case v.From("0.5.3"):
		p.readLimit = advisedReadLimit
	case v.From("0.3.7"):
		p.readLimit = 100
	}
	return p
}

func (p python) Profile() agent.Profile {
	return agent.Profile{
		Listing:          agent.Listing{Entry: p.entry(), Warnings: p.version.From("0.5.5"), Separator: "\n\n"},
		VirtualByDefault: p.version.From("0.7.0"),
		BackendCall: func(root string, virtual bool) string {
			mode := chars.Capitalize(strconv.FormatBool(virtual))
			return fmt.Sprintf("FilesystemBackend(root_dir=%q, virtual_mode=%s)", root, mode)
		},
	}
}

func (p python) entry() []string {
	const tools, read = "  -> Allowed tools: {tools}", "  -> Read `{path}` for full instructions"
	switch {
	case p.version.From("0.4.0"):
		return []string{"- **{name}**: {description}{annotations}", tools, read}
	case p.version.From("0.3.7"):
		return []string{"- **{name}**: {description}", tools, read}
	}
	return []string{"- **{name}**: {description}", read}
}

func (p python) Label(s agent.Source) string {
	if p.version.From("0.5.4") {
		return agent.Label(s)
	}
	parts := storage.Segments(s.Path)
	if len(parts) == 0 {
		return ""
	}
	return chars.Capitalize(parts[len(parts)-1])
}

func (python) Search(agent.Source) walk.Search { return walk.Search{} }

func (python) Resolve(catalog *agent.Catalog) agent.Resolution { return agent.LastWins(catalog) }

func (p python) Judge(_ agent.Source, r *judge.Reading) {
	language := judge.Python()
	r.ReadLimit = p.readLimit
	if !p.opens(r) || !begin(r, language) {
		return
	}
	r.RejectBOM()
	r.RequireUTF8()
	if r.Split(language.SpacedFence) && r.Parse(judge.Parser{Dialect: header.PyYAML()}) {
		readValues(r)
		p.readTools(r)
		if p.includesTools {
			readIncludedTools(r)
		}
	}
	raise(r)
}

// opens records what goes wrong in opening the file, and reports whether there is more to say of it.
func (p python) opens(r *judge.Reading) bool {
	onLinkError := fault.Crashes
	if p.catchesLinkErrors {
		onLinkError = fault.Drops
	}
	switch found := r.Found; {
	case found.IsLink && found.RealPaths:
		r.Record(onLinkError, fault.RefusedLink{Why: "which the agent refuses when paths are real"})
		return found.Err == nil
	case errors.Is(found.Err, storage.ErrLinkLoop):
		r.Record(onLinkError, fault.Unreadable{Err: found.Err})
		return false
	case errors.Is(found.Err, storage.ErrSpecial):
		r.Record(fault.Crashes, fault.Objection{
			Message: "the agent opens this pipe or device, and hangs or stops",
			Fix:     "Replace it with a regular file.",
		})
	}
	return true
}

// raise turns a parser's exception into a crash, because the agent catches only YAML errors. It does not if an earlier
// fault has dropped the file, since the agent then never parses it.
func raise(r *judge.Reading) {
	for i, f := range r.Faults {
		if _, raises := f.Cause.(fault.Exception); raises && f.Effect == fault.Drops {
			r.Faults[i].Effect = fault.Crashes
		}
		if f.Effect >= fault.Drops {
			return
		}
	}
}

func (p python) readTools(r *judge.Reading) {
	switch tools := r.Fields.Get("allowed-tools"); {
	case tools == nil || tools.Kind == header.Null:
	case tools.Kind == header.List && p.tools == listOrSplit:
		for _, item := range tools.Items {
			if item.Kind != header.String {
				ignoreTools(r, item, "this tool")
			} else if name := r.Trim(item.Text); name != "" {
				r.AllowedTools = append(r.AllowedTools, name)
			}
		}
	case tools.Kind != header.String:
		ignoreTools(r, tools, "allowed-tools")
	case tools.Text != "":
		r.SplitTools(p.tools.split(tools.Text), p.tools == listOrSplit)
	}
}

func (syntax toolsSyntax) split(text string) (names []string) {
	switch syntax {
	case splitAtSpace:
		return strings.Split(text, " ")
	case listOrSplit:
		return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || chars.IsPythonSpace(r) })
	}
	for word := range strings.FieldsFuncSeq(text, chars.IsPythonSpace) {
		if name := strings.Trim(word, ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func ignoreTools(r *judge.Reading, value *header.Value, what string) {
	if value.Kind == header.List && len(value.Items) == 0 {
		return
	}
	r.Record(fault.Alters, fault.Objection{
		Rule: rules.NotText, Line: r.FileLine(value.Line),
		Message: fmt.Sprintf("%s is %s, which this release ignores", what, value.Kind),
		Fix:     "Write the tools as one string, with spaces between them.",
	})
}

// readIncludedTools checks the names of the tools that reading the skill unlocks. The agent splits them at spaces only.
func readIncludedTools(r *judge.Reading) {
	const key = "include_tools"
	printed, isSet := r.Metadata[key]
	if !isSet {
		return
	}
	value := r.Fields.Get("metadata").Get(key)
	if value == nil || value.Kind != header.List && !strings.Contains(printed, ",") || printed == "[]" {
		return
	}
	meant := strings.FieldsFunc(printed, func(r rune) bool { return strings.ContainsRune("[]',", r) || r == ' ' })
	r.Record(fault.Alters, fault.Objection{
		Rule: rules.ToolsSplit, Line: r.FileLine(value.Line),
		Message: fmt.Sprintf("the agent splits metadata.%s at spaces only, so it looks for a tool named %s",
			key, chars.Quoted(firstFlawed(printed))),
		Fix: "Write one string, with spaces between the names:\n" + key + ": " + header.Quote(strings.Join(meant, " ")),
	})
}

func firstFlawed(printed string) string {
	names := strings.Fields(printed)
	return names[slices.IndexFunc(names, func(name string) bool { return strings.ContainsAny(name, "[,") })]
}
