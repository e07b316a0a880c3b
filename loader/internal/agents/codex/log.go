package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

var logFormat = logs.Format{Find: findLogs, Read: readLog, HasListing: true}

// findLogs takes the folders of all days, since a resumed conversation goes on in its first file.
func findLogs(env install.Environment) []logs.File {
	home := cmp.Or(env.Getenv("CODEX_HOME"), filepath.Join(env.Home, ".codex"))
	return logs.Files(home, "sessions/*/*/*/rollout-*", "archived_sessions/rollout-*")
}

type logRecord struct {
	Type      string
	Timestamp time.Time
	Payload   struct {
		Type, ID, Role, Name, Cwd, Model logs.Text
		CallID                           logs.Text `json:"call_id"`
		TurnID                           logs.Text `json:"turn_id"`
		Release                          logs.Text `json:"cli_version"`
		ForkedFrom                       logs.Text `json:"forked_from_id"`
		ParentThread                     logs.Text `json:"parent_thread_id"`
		UsableWindow                     int       `json:"model_context_window"`
		Source                           json.RawMessage
		Content                          logs.Blocks
		Arguments, Input, Action         logs.Arguments
		Item                             struct {
			Type, ID, Cwd logs.Text
			Command       json.RawMessage
		}
	}
}

// bulk marks the records that repeat others, or that hold what a tool returned.
var bulk = []string{
	`_call_output"`, `_search_output"`, `"type":"token_count"`, `"type":"reasoning"`, `"type":"world_state"`,
	`"type":"compacted"`,
}

// commandItem is the kind of item that has a command as it was run, with its folder.
const commandItem = "CommandExecution"

// folderOf takes a path, or a file URL.
func folderOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return address
	}
	if withDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(withDrive) != "" {
		return withDrive
	}
	return parsed.Path
}

var chosenSkill = regexp.MustCompile(`^<skill>\s*<name>(.+?)</name>\s*(?:<path>(.*?)</path>)?`)

func readLog(lines *logs.Lines, log *logs.Log) {
	for lines.Next(bulk) {
		// Any other item repeats a record.
		if lines.Opens(`"type":"item_completed"`) && !lines.Opens(`"`+commandItem+`"`) {
			continue
		}
		isOpening := log.Dir == "" || !log.IsAnswered && lines.Has(`"assistant"`, `_call"`)
		if !isOpening && !lines.Has("<skill", `_context"`, `_started"`) && !lines.MayNameFolder() {
			continue
		}
		if r, ok := logs.Decode[logRecord](lines); ok {
			log.See(r.Timestamp)
			r.addTo(log, lines.Folders)
		}
	}
}

func (r *logRecord) addTo(log *logs.Log, folders *logs.SkillFolders) {
	const usablePercent = 95
	switch p := &r.Payload; {
	case r.Type == "session_meta" && log.ID == "": // a fork has its original's after its own
		log.ID, log.Parent = string(p.ID), string(cmp.Or(p.ParentThread, p.ForkedFrom))
		log.Dir, log.Release = string(p.Cwd), string(p.Release)
		log.IsSubagent = bytes.Contains(p.Source, []byte(`"subagent"`))
	case r.Type == "turn_context":
		log.Model, log.Turn = string(p.Model), cmp.Or(string(p.TurnID), r.Timestamp.String())
	case p.Type == "task_started":
		log.Window = p.UsableWindow * 100 / usablePercent
	case p.Item.Type == commandItem:
		var words []string
		if json.Unmarshal(p.Item.Command, &words) != nil {
			log.Fail(logs.UnknownShape)
		}
		log.AddCommand(string(p.Item.ID), folderOf(string(p.Item.Cwd)), strings.Join(words, " "), r.Timestamp)
	case r.Type != "response_item":
	case p.Type == "message":
		log.IsAnswered = log.IsAnswered || p.Role == "assistant"
		r.addMessage(log)
	case p.Name == "exec": // a program, each of whose commands gets an item if it runs
		log.IsAnswered = true
		log.AddTraces(p.Input, folders)
	case strings.HasSuffix(string(p.Type), "_call"):
		log.IsAnswered = true
		for _, arguments := range []logs.Arguments{p.Arguments, p.Input, p.Action} {
			if arguments.IsGiven() {
				log.AddCall(logs.Call{
					ID: string(cmp.Or(p.ID, p.CallID)), Tool: string(cmp.Or(p.Name, "shell")), Time: r.Timestamp,
					Arguments: arguments,
				}, "", folders)
			}
		}
	}
}

func (r *logRecord) addMessage(log *logs.Log) {
	p := &r.Payload
	for i, block := range p.Content {
		text := string(block.Text)
		if start, end := findListing(string(p.Role), text); start < end {
			log.List(text[start:end], r.Timestamp, false)
		} else if p.Role == "user" && strings.HasPrefix(text, "<skill>") {
			use := logs.Use{ID: fmt.Sprint(cmp.Or(string(p.ID), log.Turn), i), Time: r.Timestamp, ByUser: true}
			if found := chosenSkill.FindStringSubmatch(text); found != nil {
				use.Name, use.Path = strings.Clone(found[1]), strings.Clone(found[2])
			}
			use.ID += use.Name
			log.Add(use)
		}
	}
}
