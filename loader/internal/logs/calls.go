package logs

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// SkillFile is the file whose reading is a use of its skill.
const SkillFile = "SKILL.md"

// Text is a field that other records fill with other types. It is "" unless the field is text.
type Text string

// UnmarshalJSON passes over a value that is not text.
func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// Arguments are those of the tools that can use a skill, under each agent's names for them.
type Arguments struct {
	Skill, Name, Path, FilePath, Workdir, Cmd Text
	SnakeFilePath                             Text `json:"file_path"`
	// Command is text, or a list of words.
	Command  json.RawMessage
	Subagent Text `json:"subagent_type"`

	// whole is the JSON of all the arguments.
	whole string
}

// IsGiven is false where a record has no such field.
func (a Arguments) IsGiven() bool { return a.whole != "" }

// UnmarshalJSON takes an object, or text that holds one. Other text is a program, which may run commands.
func (a *Arguments) UnmarshalJSON(data []byte) error {
	type plain Arguments
	var text Text
	a.whole = string(data)
	if data[0] == '{' {
		return json.Unmarshal(data, (*plain)(a))
	} else if err := text.UnmarshalJSON(data); err != nil {
		return err
	}
	if !strings.HasPrefix(string(text), "{") || json.Unmarshal([]byte(text), (*plain)(a)) != nil {
		a.Cmd = text
	}
	return nil
}

// Call is the model's call of a tool.
type Call struct {
	ID, Tool string
	Time     time.Time
	Arguments
}

var (
	readingTools = []string{"read", "view", "read_file"}
	shellTools   = []string{"bash", "powershell", "shell", "shell_command", "exec_command", "run_shell_command"}
)

// AddCall notes the uses that a call makes. SkillTool is the agent's tool that loads a skill by name.
func (l *Log) AddCall(call Call, skillTool string, folders *SkillFolders) {
	l.AddTraces(call.Arguments, folders)
	var paths []string
	switch tool := strings.ToLower(call.Tool); {
	case call.Tool == skillTool:
		var older Text // the name's key in earlier releases
		if call.Command != nil {
			_ = older.UnmarshalJSON(call.Command) // the record is valid
		}
		name := strings.TrimPrefix(string(cmp.Or(call.Skill, call.Name, older)), "/")
		l.Add(Use{ID: call.ID, Name: name, Time: call.Time})
	case slices.Contains(readingTools, tool):
		paths = []string{string(cmp.Or(call.SnakeFilePath, call.FilePath, call.Path))}
		if paths[0] == "" {
			l.Fail(UnknownShape)
		}
	case slices.Contains(shellTools, tool):
		paths = filesRead(call.command())
	case strings.HasSuffix(tool, "skill") && !strings.HasPrefix(tool, "mcp"):
		l.Fail(UnknownShape) // the tool may have been renamed
	}
	l.addReads(call, paths)
}

// AddTraces notes the skills' folders that a call names, which need be no use.
func (l *Log) AddTraces(arguments Arguments, folders *SkillFolders) {
	named, matched := folders.namedIn(arguments.whole)
	l.Named, l.Matched = append(l.Named, named...), append(l.Matched, matched...)
}

// AddCommand notes the skills that a shell command has printed.
func (l *Log) AddCommand(id, dir, command string, at time.Time) {
	l.addReads(Call{ID: id, Time: at, Arguments: Arguments{Workdir: Text(dir)}}, filesRead(command))
}

func (l *Log) addReads(call Call, paths []string) {
	for _, path := range paths {
		if filepath.Base(path) != SkillFile {
			continue
		}
		if !strings.HasPrefix(path, "~/") {
			path = hostpath.From(hostpath.From(l.Dir, string(call.Workdir)), path)
		}
		l.Add(Use{ID: call.ID + " " + path, Path: path, Time: call.Time})
	}
}

func (a Arguments) command() string {
	var text string
	var words []string
	if json.Unmarshal(a.Command, &text) != nil && json.Unmarshal(a.Command, &words) == nil {
		text = strings.Join(words, " ")
	}
	return cmp.Or(string(a.Cmd), text)
}

var slashCommand = regexp.MustCompile(`^/([^\s/]+)(?:\s|$)`)

// AddRequest starts a turn. A request that opens with /NAME is the user's use of that skill, if there is one.
func (l *Log) AddRequest(id, text string, at time.Time) {
	l.Turn = id
	if found := slashCommand.FindStringSubmatch(text); found != nil {
		l.Add(Use{ID: id, Name: strings.Clone(found[1]), Time: at, ByUser: true})
	}
}

// Block is a part of a message.
type Block struct {
	Type, ID, Name, Text Text
	Input                Arguments
	FunctionCall         *struct {
		Name Text
		Args Arguments
	}
}

// Blocks are the content of a message, which is a list of them or plain text.
type Blocks []Block

// UnmarshalJSON makes one block of plain text.
func (b *Blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		*b = make(Blocks, 0, 1) // most have one, and the decoder would make room for ten
		return json.Unmarshal(data, (*[]Block)(b))
	}
	*b = Blocks{{Type: "text"}}
	return (*b)[0].Text.UnmarshalJSON(data)
}

// CreditToUser is for a program that answers /NAME by calling the tool itself: the last call of that skill was the
// user's, at this time.
func (l *Log) CreditToUser(name string, at time.Time) {
	if last := len(l.Uses) - 1; last >= 0 && l.Uses[last].Name == name {
		l.Uses[last].ByUser, l.Uses[last].Time, l.Uses[last].turn = true, at, ""
	}
}
