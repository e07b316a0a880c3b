package claude

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

var logFormat = logs.Format{Find: findLogs, Read: readLog, HasListing: true, ModelVariable: "ANTHROPIC_MODEL"}

var unsafeInFolder = regexp.MustCompile(`[^a-zA-Z0-9]+`)

func findLogs(env install.Environment) (files []logs.File) {
	dir := filepath.Join(cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(env.Home, ".claude")), "projects")
	for _, project := range logs.Glob(dir, "*") {
		// The folder is named after the working one, with dashes for all signs, and is cut when it gets long.
		name := unsafeInFolder.ReplaceAllString(filepath.Base(project), "-")
		mayBeOf := func(dir string) bool {
			const longestKept = 150
			start := unsafeInFolder.ReplaceAllString(dir, "-")
			return strings.HasPrefix(name, start[:min(len(start), longestKept)])
		}
		for _, pattern := range []string{"*.jsonl*", "*/subagents/*.jsonl*", "*/subagents/*/*/agent-*.jsonl*"} {
			for _, path := range logs.Glob(project, pattern) {
				file := logs.File{Path: path, MayBeOf: mayBeOf}
				if below, _ := hostpath.Relative(path, project); strings.Contains(below, "/") {
					file.Parent, _, _ = strings.Cut(below, "/")
				}
				files = append(files, file)
			}
		}
	}
	return files
}

type logRecord struct {
	Type, UUID, SessionID, Cwd, Version string
	Timestamp                           time.Time
	IsSidechain, IsMeta                 bool
	Message                             struct{ Content logs.Blocks }
	Attachment                          struct {
		Type      string
		Content   logs.Text
		IsInitial *bool
		Identity  struct{ ModelID string }
	}
}

// bulk marks the records that repeat others, or that hold what a tool returned.
var bulk = []string{`"tool_result"`, `{"type":"api-request`, `"prompt_snapshot"`, `{"type":"progress"`}

// pluginTool opens the name of each tool of a plugin's server.
const pluginTool = "mcp__plugin_"

// bodyMark opens the message that gives the model a skill's body.
const bodyMark = "Base directory for this skill"

var commandName = regexp.MustCompile(`^(?:<command-message>.*</command-message>\s*)?<command-name>/?([^<\s]+)</`)

func readLog(lines *logs.Lines, log *logs.Log) {
	hasOtherRecords, bodies := false, 0
	for lines.Next(bulk) {
		isReply := lines.Opens(`"role":"assistant"`)
		isOpening := log.Dir == "" || !log.IsAnswered && lines.Has(`"assistant"`)
		if !isOpening && !lines.Has(`kill"`, pluginTool, `"subagent_type"`) && !lines.MayNameFolder() &&
			(isReply || !lines.Has("<command-name>", `_listing"`, `"identity"`, bodyMark)) {
			continue
		}
		r, ok := logs.Decode[logRecord](lines)
		hasOtherRecords = hasOtherRecords || r.Type == "" || r.UUID != ""
		if !ok {
			continue
		}
		if log.Dir == "" && r.Cwd != "" {
			log.Dir, log.Opening = r.Cwd, r.UUID+r.Timestamp.String()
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
				log.PluginParts = append(log.PluginParts, part)
			} else if subagent := string(block.Input.Subagent); strings.Contains(subagent, ":") {
				log.PluginParts = append(log.PluginParts, logs.PluginPart(subagent))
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
