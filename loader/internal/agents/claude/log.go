package claude

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

var logFormat = logs.Format{
	Find: findLogs, Latest: latestLogs, Read: readLog, HasListing: true, ModelVariable: "ANTHROPIC_MODEL",
}

// lettersAndDigits is what a path and the name of its folder of logs have in common.
func lettersAndDigits(path string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, path)
}

func logFolder(env install.Environment) string {
	return filepath.Join(cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(env.Home, ".claude")), "projects")
}

func findLogs(env install.Environment) (files []logs.File) {
	for _, project := range logs.Glob(logFolder(env), "*") {
		// The folder is named after the working one, with dashes for all signs, and is cut when it gets long.
		name := lettersAndDigits(filepath.Base(project))
		mayBeOf := func(dir string) bool {
			const longestKept = 150
			start := lettersAndDigits(dir)
			return strings.HasPrefix(name, start[:min(len(start), longestKept)])
		}
		for _, child := range logs.Glob(project, "*") {
			if strings.Contains(filepath.Base(child), ".jsonl") {
				files = append(files, logs.File{Path: child, MayBeOf: mayBeOf})
				continue
			}
			subagents := filepath.Join(child, "subagents")
			for _, path := range append(logs.Glob(subagents, "*.jsonl*"),
				logs.Glob(subagents, "*/*/agent-*.jsonl*")...) {
				files = append(files, logs.File{Path: path, MayBeOf: mayBeOf, Parent: filepath.Base(child)})
			}
		}
	}
	return files
}

// latestLogs are those of the working folder, or else of the project that was last worked in. A conversation that ended
// before its first request has no listing, so there are a few.
func latestLogs(env install.Environment) (files []logs.File) {
	const most = 5
	paths := logs.Glob(filepath.Join(logFolder(env), notInFolderName.ReplaceAllString(env.Dir, "-")), "*.jsonl")
	if paths == nil {
		for _, project := range logs.Newest(logs.Glob(logFolder(env), "*"), 1) {
			paths = logs.Glob(project, "*.jsonl")
		}
	}
	for _, path := range logs.Newest(paths, most) {
		files = append(files, logs.File{Path: path})
	}
	return files
}

type logRecord struct {
	Type, UUID, SessionID, Cwd, Version string
	Timestamp                           time.Time
	IsSidechain, IsMeta                 bool
	Message                             struct{ Content logs.Blocks }
	// Content is that of a record of the program's own.
	Content    logs.Text
	Attachment struct {
		Type, Filename string
		Content        logs.Text
		IsInitial      *bool
		Identity       struct{ ModelID string }
	}
}

// bulk marks the records that repeat others, or that hold what a tool returned.
var bulk = []string{`"tool_result"`, `{"type":"api-request`, `"prompt_snapshot"`, `{"type":"progress"`}

// pluginTool opens the name of each tool of a plugin's server.
const pluginTool = "mcp__plugin_"

// bodyMark opens the message that gives the model a skill's body.
const bodyMark = "Base directory for this skill"

// forkMark opens the only record of a skill with "context: fork" that the user has called in a terminal.
const forkMark = "<forked-skill-launch>"

var forkedSkill = regexp.MustCompile(forkMark + `\{[^\n]*?"skillName":"([^"]+)"`)

var commandName = regexp.MustCompile(`^(?:<command-message>.*</command-message>\s*)?<command-name>/?([^<\s]+)</`)

func readLog(lines *logs.Lines, log *logs.Log) {
	hasOtherRecords, bodies := false, 0
	for lines.Next(bulk) {
		isReply := lines.Opens(`"role":"assistant"`)
		listing, hasListing := "", false
		if !isReply {
			listing, hasListing = lines.TakeText(`"type":"skill_listing","content":`)
		}
		isOpening := log.Dir == "" || !log.IsAnswered && lines.Has(`"assistant"`)
		if !isOpening && !lines.Has(`kill"`, pluginTool, `"subagent_type"`) && !lines.MayNameFolder() &&
			(isReply || !lines.Has("<command-name>", forkMark, `_listing"`, `"identity"`, bodyMark)) {
			continue
		}
		r, ok := logs.Decode[logRecord](lines)
		hasOtherRecords = hasOtherRecords || r.Type == "" || r.UUID != ""
		if !ok {
			continue
		}
		if hasListing {
			r.Attachment.Content = logs.Text(listing)
		}
		if log.Dir == "" && r.Cwd != "" {
			log.Dir, log.Opening = r.Cwd, r.UUID+strconv.FormatInt(r.Timestamp.UnixNano(), 10)
			log.IsSubagent = log.IsSubagent || r.IsSidechain
			if log.IsSubagent {
				log.Parent = cmp.Or(log.Parent, r.SessionID)
			} else {
				log.ID = r.SessionID
			}
		}
		log.Release = cmp.Or(r.Version, log.Release)
		log.See(r.Timestamp)
		r.addTo(log, lines.Folders)
		// Each skill that is loaded has been called, so one more body than calls means a call that we do not know.
		if content := r.Message.Content; r.IsMeta && !log.IsSubagent && !r.IsSidechain && len(content) > 0 &&
			strings.HasPrefix(string(content[0].Text), bodyMark) {
			bodies++
			if bodies > len(log.Uses) {
				log.Fail(logs.UnknownShape)
			}
		}
	}
	// A file with only a title or a snapshot in it is no conversation.
	log.IsEmpty = log.Dir == "" && !hasOtherRecords && log.Unread == ""
}

func (r *logRecord) addTo(log *logs.Log, folders *logs.SkillFolders) {
	switch attached := r.Attachment; {
	case attached.Type == "skill_listing":
		log.List(string(attached.Content), r.Timestamp, r.IsSidechain || attached.IsInitial != nil &&
			!*attached.IsInitial)
	case attached.Type == "model" && !r.IsSidechain:
		log.Model = attached.Identity.ModelID
	case attached.Type == "file" && filepath.Base(attached.Filename) == logs.SkillFile && !r.IsSidechain:
		log.Add(logs.Use{ID: r.UUID, Path: attached.Filename, Time: r.Timestamp, ByUser: true})
	case r.Type == "system":
		if found := forkedSkill.FindStringSubmatch(string(r.Content)); found != nil {
			log.Add(logs.Use{ID: r.UUID, Name: strings.Clone(found[1]), Time: r.Timestamp, ByUser: true})
		}
	case r.Type == "assistant":
		if r.Message.Content == nil {
			log.Fail(logs.UnknownShape)
		}
		log.IsAnswered = true
		for _, block := range r.Message.Content {
			if block.Name != "" {
				log.AddCall(logs.Call{
					ID: string(block.ID), Tool: string(block.Name), Time: r.Timestamp, Arguments: block.Input,
				}, skillTool, folders)
			}
			if part, isPlugins := strings.CutPrefix(string(block.Name), pluginTool); isPlugins {
				log.PluginServers = append(log.PluginServers, part)
			} else if subagent := string(block.Input.Subagent); strings.Contains(subagent, ":") {
				log.PluginSubagents = append(log.PluginSubagents, logs.PluginPart(subagent))
			}
		}
	case r.Type == "user" && !r.IsMeta: // the skills that a sub-agent starts with are meta, and no use
		for _, block := range r.Message.Content {
			if found := commandName.FindStringSubmatch(string(block.Text)); found != nil {
				log.Add(logs.Use{ID: r.UUID, Name: strings.Clone(found[1]), Time: r.Timestamp, ByUser: true})
			}
		}
	case slices.ContainsFunc(r.Message.Content, func(block logs.Block) bool { return block.Name != "" }):
		log.Fail(logs.UnknownShape) // a call of a tool, in a kind of record that is new
	}
}
