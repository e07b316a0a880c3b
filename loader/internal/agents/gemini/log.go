package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

var logFormat = logs.Format{Find: findLogs, Read: readLog}

func findLogs(env install.Environment) (files []logs.File) {
	for _, project := range logs.Glob(filepath.Join(cmp.Or(env.Getenv("GEMINI_CLI_HOME"), env.Home), ".gemini", "tmp"),
		"*") {
		var root []byte
		if marker := filepath.Join(project, ".project_root"); hostpath.IsFile(marker) {
			root, _ = os.ReadFile(marker) // without it, the project's logs count as unread
		}
		dir := strings.TrimSpace(string(root))
		for _, path := range logs.Glob(project, "chats/*.json*") {
			files = append(files, logs.File{Path: path, Dir: dir})
		}
		for _, path := range logs.Glob(project, "chats/*/*.json*") {
			files = append(files, logs.File{Path: path, Dir: dir, Parent: filepath.Base(filepath.Dir(path))})
		}
	}
	return files
}

const skillTool = "activate_skill"

type logRecord struct {
	ID, Type, SessionID  string
	Timestamp, StartTime time.Time
	Content              logs.Blocks
	ToolCalls            []struct {
		ID, Name string
		Args     logs.Arguments
	}
}

// bulk marks the records that repeat others, or that hold what a tool returned.
var bulk = []string{`{"$`, `"content":[{"functionResponse"`}

func readLog(lines *logs.Lines, log *logs.Log) {
	for lines.Next(bulk) {
		if log.ID != "" && log.IsAnswered && !lines.Has(`kill"`, `"user"`) && !lines.MayNameFolder() {
			continue
		}
		r, ok := logs.Decode[logRecord](lines)
		if !ok {
			continue
		}
		log.ID, log.IsAnswered = cmp.Or(log.ID, r.SessionID), log.IsAnswered || r.Type == "gemini"
		log.See(cmp.Or(r.Timestamp, r.StartTime))
		if r.Type == "user" && len(r.Content) > 0 && r.Content[0].Text != "" && !log.IsSubagent {
			log.AddRequest(r.ID, string(r.Content[0].Text), r.Timestamp)
		}
		for _, call := range r.ToolCalls {
			log.AddCall(logs.Call{ID: call.ID, Tool: call.Name, Time: r.Timestamp, Arguments: call.Args},
				skillTool, lines.Folders)
		}
		// The model's own calls stand only under toolCalls.
		if r.Type == "gemini" && len(r.Content) == 1 && r.Content[0].FunctionCall != nil &&
			r.Content[0].FunctionCall.Name == skillTool {
			log.CreditToUser(string(r.Content[0].FunctionCall.Args.Name), r.Timestamp)
		}
	}
}

var age = regexp.MustCompile(`^(\d+)([hdwm])$`)

// keptDays reads general.sessionRetention from settings of rising priority. By default a chat is kept for 30 days.
func keptDays(files ...*agent.File) int {
	const hoursInDay = 24
	hoursIn := map[string]int{"h": 1, "d": hoursInDay, "w": 7 * hoursInDay, "m": 30 * hoursInDay}
	days, isOn := 30, true
	for _, file := range files {
		retention := file.Get("general").Get("sessionRetention")
		if enabled := retention.Get("enabled"); enabled.Kind() == jsonfile.Bool {
			isOn = enabled.IsTrue()
		}
		if found := age.FindStringSubmatch(retention.Get("maxAge").Text()); found != nil {
			count, _ := strconv.Atoi(found[1]) // one that is too large is taken for no limit
			days = (count*hoursIn[found[2]] + hoursInDay - 1) / hoursInDay
		}
	}
	if !isOn {
		return 0
	}
	return max(days, 0)
}
