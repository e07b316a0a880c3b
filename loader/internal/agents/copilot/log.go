package copilot

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

var logFormat = logs.Format{Find: findLogs, Read: readLog, HasListing: true}

func findLogs(env install.Environment) []logs.File {
	home := cmp.Or(env.Getenv("COPILOT_HOME"), filepath.Join(env.Home, ".copilot"))
	return logs.Files(home, "session-state/*/events.jsonl*", "session-state/*.jsonl*")
}

type logRecord struct {
	Type, ID string
	// AgentID is set in a sub-agent's records, which stand among the others.
	AgentID   string
	Timestamp time.Time
	Data      struct {
		SessionID, CopilotVersion, SelectedModel, Content logs.Text
		Name, Path, Trigger, ToolName                     logs.Text
		Context                                           struct{ Cwd string }
		Arguments                                         logs.Arguments
	}
}

// bulk marks the records that repeat others, or that hold what a tool returned.
var bulk = []string{`{"type":"tool.execution_complete"`, `{"type":"model.`, `{"type":"skill.context_`}

func readLog(lines *logs.Lines, log *logs.Log) {
	var called userCalls
	defer called.addTo(log)
	for lines.Next(bulk) {
		log.IsAnswered = log.IsAnswered || lines.Has(`"assistant.message"`)
		if log.Dir != "" && !lines.Has(`kill.`, "<available_skills>", `"user.message"`) && !lines.MayNameFolder() {
			continue
		}
		if r, ok := logs.Decode[logRecord](lines); ok {
			log.See(r.Timestamp)
			r.addTo(log, lines.Folders, &called)
		}
	}
}

func (r *logRecord) addTo(log *logs.Log, folders *logs.SkillFolders, called *userCalls) {
	switch d := &r.Data; r.Type {
	case "session.start":
		log.ID, log.Dir = string(d.SessionID), d.Context.Cwd
		log.Release, log.Model = string(d.CopilotVersion), string(d.SelectedModel)
	case "system.message":
		text := string(d.Content)
		if start, end := agent.XMLLayout.Find("system", text); start < end {
			log.List(text[start:end], r.Timestamp, r.AgentID != "")
		}
	case "user.message":
		if r.AgentID == "" {
			called.request(log, r)
		}
	case "skill.invoked", "skill.invoked_ref":
		use := logs.Use{ID: r.ID, Name: string(d.Name), Path: string(d.Path), Time: r.Timestamp}
		switch d.Trigger {
		case "context-load": // a skill that an agent starts with
		case "user-invoked":
			called.note(use)
		default:
			log.Add(use)
		}
	case "tool.execution_start":
		if d.ToolName != "skill" { // which has a record of its own
			log.AddCall(logs.Call{ID: r.ID, Tool: string(d.ToolName), Time: r.Timestamp, Arguments: d.Arguments},
				"skill", folders)
		}
	default:
		if strings.HasPrefix(r.Type, "skill.") && d.Name != "" {
			log.Fail(logs.UnknownShape)
		}
	}
}

// userCalls counts once a skill that the user calls. In a terminal its record comes before the user's message, and
// otherwise after it, or not at all.
type userCalls struct {
	// waiting are those whose message has yet to come.
	waiting []logs.Use
	// counted is the name that the last message was counted for, if no record came before it.
	counted string
}

func (u *userCalls) note(use logs.Use) {
	if use.Name == u.counted {
		u.counted = ""
		return
	}
	use.ByUser = true
	u.waiting = append(u.waiting, use)
}

func (u *userCalls) request(log *logs.Log, r *logRecord) {
	log.Turn, u.counted = r.ID, ""
	u.addTo(log)
	before := len(log.Uses)
	log.AddRequest(r.ID, string(r.Data.Content), r.Timestamp)
	if len(log.Uses) > before {
		u.counted = log.Uses[before].Name
	}
}

func (u *userCalls) addTo(log *logs.Log) {
	for _, use := range u.waiting {
		log.Add(use)
	}
	u.waiting = nil
}
