package usage_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/usage"
)

// day is a time in January 2026. The period of every case runs from day 10 to day 30.
func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

// newLog reads words such as day:12, lists:pdf,zip and uses:pdf. By default a log is of /work, and is answered.
func newLog(id, words string) *usage.Log {
	log := &usage.Log{ID: id, Dir: "/work", Release: "2.1.358", IsAnswered: true, Start: day(12), End: day(13)}
	for _, word := range strings.Fields(words) {
		key, value, _ := strings.Cut(word, ":")
		number, _ := strconv.Atoi(value)
		use := usage.Use{ID: id + word, Name: value, Time: log.End}
		switch key {
		case "day":
			log.Start, log.End = day(number), day(number+1)
		case "lists", "adds":
			text := "- " + strings.NewReplacer(",", "\n- ", "+", ": described").Replace(value)
			log.Listings = append(log.Listings, usage.Listing{Text: strings.TrimSuffix(text, "- "), Time: log.Start, IsPart: key == "adds"})
		case "uses", "calls", "repeats":
			use.ByUser = key == "calls"
			if key == "repeats" {
				use.ID = "shared"
			}
			log.Uses = append(log.Uses, use)
		case "reads":
			use.Name, use.Path = "", value
			log.Uses = append(log.Uses, use)
		case "names":
			log.Named = append(log.Named, value)
		case "matches":
			log.Matched = append(log.Matched, value)
		case "part":
			log.PluginServers = append(log.PluginServers, value)
		case "silent":
			log.IsAnswered = false
		case "empty":
			log.IsEmpty = true
		default:
			*map[string]*string{"dir": &log.Dir, "parent": &log.Parent, "release": &log.Release, "unread": &log.Unread}[key] = value
		}
	}
	return log
}

func TestTalliesInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/usage.cases", func(t *testing.T, c agenttest.Case) []string {
		snapshot := c.Snapshot(t)
		scope := usage.Scope{Folders: []string{"/work", "/tree"}, Since: day(10), Now: day(30), Elsewhere: c.Has("elsewhere"), Library: snapshot}
		var all []*usage.Log
		for i, words := range strings.FieldsFunc(c.Options["talks"], func(r rune) bool { return r == ';' }) {
			all = append(all, newLog(strconv.Itoa(i), words))
		}
		history := usage.Of(snapshot.Agent, scope, all)
		tally, shown := history.Tally(snapshot), *history
		shown.Agent, shown.Scope, shown.Last = loader.Agent{}, usage.Scope{}, nil
		var out agenttest.Output
		out.Add("history", shown)
		if last := history.Last; last != nil {
			out.Add("last", fmt.Sprintf("day %d, %d entries, followed by use %t, stale %t", last.Time.Day(), len(last.Entries), last.IsFollowedByUse, last.MayBeStale))
		}
		for _, name := range slices.Sorted(maps.Keys(tally.Skills)) {
			out.Add(name, tally.Of(name))
		}
		verdicts := map[string][]string{}
		for i := range snapshot.Copies {
			one := &snapshot.Copies[i]
			for verdict, holds := range map[string]bool{
				"never": tally.IsNeverUsed(snapshot, one), "new": tally.IsNew(one), "used": tally.IsKnown() && !tally.IsUnused(one.Name),
				"plugin": tally.OfPlugin(snapshot, &loader.Plugin{Name: strings.Split(one.Name, ":")[0], ID: snapshot.Sources[one.Source].Plugin}) != "", "elsewhere": tally.IsNameUsedElsewhere(one.Name),
			} {
				if holds {
					verdicts[verdict] = append(verdicts[verdict], one.Name)
				}
			}
		}
		out.Add("verdicts", verdicts)
		return out
	})
}

func TestWhichLogsAreRead(t *testing.T) {
	record := func(dir string, n int) string {
		at := day(n).Format(time.RFC3339)
		return fmt.Sprintf(`{"type":"assistant","sessionId":"%s%d","uuid":%[1]q,"cwd":%[1]q,"timestamp":%[3]q,`+
			`"message":{"content":[{"id":%[3]q,"name":"Skill","input":{"skill":"pdf"}}]}}`+"\n", dir, n, at)
	}
	snapshot := agenttest.Machine{"/home/.claude/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")}.Load(t, "claude")
	for _, c := range []struct {
		recent int
		scope  usage.Scope
		want   string
	}{
		{usage.Enough, usage.Scope{Library: snapshot}, "11 conversations, unread 1+0, 11 here, 0 elsewhere, older true"},
		{usage.Enough - 3, usage.Scope{Library: snapshot}, "8 conversations, unread 1+0, 8 here, 0 elsewhere, older false"},
		{usage.Enough - 2, usage.Scope{Library: snapshot}, "9 conversations, unread 1+0, 9 here, 0 elsewhere, older true"},
		{usage.Enough, usage.Scope{}, "11 conversations, unread 1+0, 11 here, 0 elsewhere, older false"},
		{1, usage.Scope{Elsewhere: true}, "2 conversations, unread 1+1, 2 here, 1 elsewhere, older false"},
	} {
		machine := agenttest.Machine{
			"-work/old.jsonl": record("/work", 2), "-work/blank.jsonl": "", "-work/a.jsonl.gz": "x",
			"-work-app/a.jsonl": record("/work/app", 25), "-other/a.jsonl": record("/other", 26), "-other/a.jsonl.gz": "x",
		}
		for i := range c.recent {
			machine[fmt.Sprintf("-work/%d.jsonl", i)] = record("/work", 11+i)
		}
		placed := agenttest.Machine{}
		for name, content := range machine {
			placed["/.claude/projects/"+name] = content
		}
		home := placed.OnDisk(t)
		for name := range placed {
			changed := day(28)
			if strings.HasSuffix(name, "old.jsonl") {
				changed = day(2)
			}
			if err := os.Chtimes(home+name, changed, changed); err != nil {
				t.Fatal(err)
			}
		}
		c.scope.Folders, c.scope.Since, c.scope.Now = []string{"/work"}, day(10), day(30)
		h := usage.Read(t.Context(), snapshot.Agent, loader.Environment{Home: home, Getenv: func(string) string { return "" }}, c.scope)
		pdf := h.Tally(snapshot).Of("pdf")
		got := fmt.Sprintf("%d conversations, unread %d+%d, %d here, %d elsewhere, older %t",
			h.Conversations, len(h.Unread), h.UnreadElsewhere, pdf.Uses(), pdf.Elsewhere, !pdf.LastUncounted.IsZero())
		if got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestLogsInADatabase(t *testing.T) {
	machine := agenttest.Machine{"/work/.opencode/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms."), "/.local/share/opencode/opencode.db": ""}
	snapshot, at := machine.Load(t, "opencode"), strconv.FormatInt(day(12).UnixMilli(), 10)
	query := func(statement string, visit func([]string)) {
		rows := [][]string{{"a", "", "/work", "1.19.5", at, at, "1"}, {"b", "", "/work", "1.19.5", at, at, ""}, {"c", "", "/other", "1.19.5", at, at, "3"}}
		if strings.Contains(statement, "FROM part") {
			rows = [][]string{
				{"a", at, "skill", "1", `{"name":"pdf"}`}, {"a", at, "skill", "2", "{"},
				{"a", at, "", "", "Base directory for this skill: " + snapshot.Copies[0].Dir() + "\nMore."},
			}
			if !strings.Contains(statement, "IN ('a','b')") {
				t.Errorf("the parts of another project are asked for: %s", statement)
			}
		}
		for _, row := range rows {
			visit(row)
		}
	}
	database := func(_ context.Context, _ string, read func(usage.Query) error) error {
		return read(func(statement string, visit func([]string)) error {
			query(statement, visit)
			return nil
		})
	}
	home := machine.OnDisk(t)
	for _, c := range []struct {
		home  string
		scope usage.Scope
		want  string
	}{
		{home, usage.Scope{Database: database}, "2 [of a shape that is not known of a shape that is not known] 1 1"},
		{home, usage.Scope{}, "0 [cannot be opened] 0 0"},
		{t.TempDir(), usage.Scope{Database: database}, "0 [] 0 0"},
	} {
		c.scope.Folders, c.scope.Since, c.scope.Now = []string{"/work"}, day(10), day(30)
		h := usage.Read(t.Context(), snapshot.Agent, loader.Environment{Home: c.home, Getenv: func(string) string { return "" }}, c.scope)
		pdf := h.Tally(snapshot).Of("pdf")
		if got := fmt.Sprint(h.Conversations, h.Unread, pdf.ByModel, pdf.ByUser); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestNoHistoryClaimsNothing(t *testing.T) {
	snapshot := agenttest.Machine{"/work/.claude/skills/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")}.Load(t, "claude")
	tally, c := (*usage.History)(nil).Tally(snapshot), &snapshot.Copies[0]
	if tally.IsKnown() || tally.IsUnused("pdf") || tally.IsNew(c) || tally.IsNeverUsed(snapshot, c) || tally.OfPlugin(snapshot, &loader.Plugin{}) != "" {
		t.Error("a nil tally gives a verdict")
	}
}
