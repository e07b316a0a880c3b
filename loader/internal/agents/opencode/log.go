package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

var logFormat = logs.Format{Databases: findDatabases, ReadDatabase: readDatabase}

// findDatabases takes those of every channel, since a user may have gone from one build to another.
func findDatabases(env install.Environment) []string {
	dir := filepath.Join(cmp.Or(env.Getenv("XDG_DATA_HOME"), filepath.Join(env.Home, ".local", "share")), "opencode")
	if named := env.Getenv("OPENCODE_DB"); named != "" {
		return []string{hostpath.From(dir, named)}
	}
	return append(logs.Glob(dir, "opencode.db"), logs.Glob(dir, "opencode-*.db")...)
}

// A fork copies the messages with their times, so the time of the first one is the same as in the original.
const sessionsQuery = `SELECT id, coalesce(parent_id, ''), directory, version, time_created, time_updated,
	coalesce((SELECT min(time_created) FROM message WHERE session_id = session.id), '')
	FROM session WHERE time_updated >= %d`

// baseFolder follows the text of a skill that the user has called as a command.
const baseFolder = "Base directory for this skill: "

// partsQuery takes of each part only what can name a skill, so that no message leaves the database.
const partsQuery = `SELECT p.session_id, m.time_created,
	coalesce(p.data ->> 'tool', ''), coalesce(p.data ->> 'callID', ''),
	CASE WHEN p.data ->> 'type' = 'tool' THEN coalesce(p.data -> '$.state.input', '{}')
	ELSE substr(p.data ->> 'text', instr(p.data ->> 'text', '` + baseFolder + `'), 1000) END
	FROM part p JOIN message m ON m.id = p.message_id
	WHERE p.session_id IN (%s) AND CASE p.data ->> 'type'
		WHEN 'tool' THEN p.data ->> 'tool' LIKE '%%skill' AND p.data ->> '$.state.status' != 'pending' OR %s
		WHEN 'text' THEN m.data ->> 'role' = 'user' AND instr(p.data ->> 'text', '` + baseFolder + `') END
	ORDER BY m.time_created`

func readDatabase(query logs.Query, interest logs.Interest) (all []*logs.Log, err error) {
	var quoted []string
	byID := map[string]*logs.Log{}
	err = query(fmt.Sprintf(sessionsQuery, interest.Since.UnixMilli()), func(row []string) {
		log := &logs.Log{
			ID: row[0], Parent: row[1], IsSubagent: row[1] != "", Dir: row[2], Release: row[3],
			Start: fromMilliseconds(row[4]), End: fromMilliseconds(row[5]), Opening: row[6], IsAnswered: true,
		}
		if log.Opening == "" { // its messages may be in a table that is not known
			log.Fail(logs.UnknownShape)
		}
		if interest.Wants(log.Dir) {
			all, byID[log.ID] = append(all, log), log
			quoted = append(quoted, quote(log.ID))
		}
	})
	if err != nil {
		return nil, err
	}
	var mayNameFolder []string
	for _, mark := range interest.Folders.Marks {
		mayNameFolder = append(mayNameFolder, "instr(p.data -> '$.state.input', "+quote(mark)+")")
	}
	statement := fmt.Sprintf(partsQuery, strings.Join(quoted, ","), strings.Join(mayNameFolder, " OR "))
	return all, query(statement, func(row []string) {
		log, call := byID[row[0]], logs.Call{ID: row[3], Tool: row[2], Time: fromMilliseconds(row[1])}
		if line, isCommand := strings.CutPrefix(row[4], baseFolder); isCommand {
			dir, _, _ := strings.Cut(line, "\n")
			log.Add(logs.Use{ID: row[1], Path: filepath.Join(dir, logs.SkillFile), Time: call.Time, ByUser: true})
		} else if json.Unmarshal([]byte(row[4]), &call.Arguments) == nil {
			log.AddCall(call, "skill", interest.Folders)
		} else {
			log.Fail(logs.UnknownShape)
		}
	})
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func fromMilliseconds(digits string) time.Time {
	milliseconds, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}
